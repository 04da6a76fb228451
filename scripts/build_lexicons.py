"""Rebuild lexicons/ from the `train` files of a data folder, and from data/builtin.json.

    python scripts/build_lexicons.py DATA

A word is listed if three things agree: its weight in the built-in model, the teacher's score for it
alone, and how much more one class uses it in most sources. scripts/judgement.txt has the last word.
"""

import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import teacher
from neutrality import listed
from public_data import SOURCES, read

import revsent

OUTPUT = Path(__file__).parents[1] / "lexicons"
LEAST_WEIGHT, LEAST_SCORE, LEAST_RATIO, LEAST_REVIEWS = 1.3, 1.0, 0.35, 40


def log_ratios(data: Path, words: list[str]) -> tuple[list[float], list[int]]:
    """Each word's log-count ratio, averaged over the sources, and how many reviews use it."""
    ratios, uses = [], []
    for source in SOURCES:
        sides = Counter[str](), Counter[str]()
        for text, chance in read(data, source):
            if chance != 0.5:
                sides[chance > 0.5].update(set(re.findall("[a-z]+", text.lower())))
        counts = np.array([[side[word] for word in words] for side in sides])
        shares = np.array([[side.total()] for side in sides]) / sum(side.total() for side in sides)
        ratios.append(np.diff(np.log(counts / shares + 4), axis=0)[0])
        uses.append(counts.sum(axis=0))
    mean = np.average(ratios, axis=0, weights=np.sqrt(uses) + 1e-9)
    return mean.tolist(), np.sum(uses, axis=0).tolist()


def main(data: Path) -> None:
    model, scores = revsent.load(), teacher.Teacher(data).scores(teacher.common_words(data))
    weights = dict(zip(model.features.names, model.weights.tolist(), strict=True))
    words = [word for word in scores if word in weights]
    signs = {
        word: sign
        for word, ratio, uses in zip(words, *log_ratios(data, words), strict=True)
        for sign in (1, -1)
        if uses >= LEAST_REVIEWS
        and sign * weights[word] >= LEAST_WEIGHT
        and sign * scores[word] >= LEAST_SCORE
        and sign * ratio >= LEAST_RATIO
    }
    for chance, *emoji in listed("emoji.txt"):
        signs |= dict.fromkeys(emoji, round(2 * float(chance) - 1))
    for verdict, *judged in listed("judgement.txt"):
        signs |= dict.fromkeys(judged, int(verdict))
    for name, sign in (("positive", 1), ("negative", -1)):
        entries = sorted(word for word in signs if signs[word] == sign)
        heading = f"# Model-labelled {name} words. scripts/build_lexicons.py rebuilds this file.\n"
        (OUTPUT / f"{name}.txt").write_text(heading + "\n".join(entries) + "\n", "utf-8")
        print(name, len(entries))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
