"""Rebuild data/builtin.json from the `train` files of a data folder.

    python scripts/build_model.py DATA
    python scripts/build_model.py DATA --leave-out apps,dynasent

The second form saves nothing. It measures on sources that neither the model nor its teacher saw,
which is how the settings below were chosen.
"""

import argparse
import json
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import teacher
from neutrality import listed, word_filter
from public_data import SOURCES, read, sentences, shuffled

import revsent
from revsent.arrays import Floats, Ints
from revsent.bloom import BloomFilter
from revsent.features import Features
from revsent.features.ngrams import NEGATED, Ngrams
from revsent.features.vocabulary import Vocabulary
from revsent.linear.lbfgs import shrink
from revsent.linear.logistic import Linear, Problem, sigmoid
from revsent.linear.matrix import Matrix
from revsent.linear.stochastic import descend, weigh_evidence
from revsent.text.corpus import Corpus
from revsent.text.tokens import Tokenized
from revsent.texts import Texts

OUTPUT = Path(__file__).parents[1] / "data" / "builtin.json"
TERMS = 50_000  # half as many again add a tenth of a point, and slow every start
MOST_REVIEWS = {"hotels": 15_000}
# How much a row counts. Large or narrow sources count less, and rows made to be hard count more.
IMPORTANCE = {
    "dynasent": 2,
    "imdb_rewritten": 2,
    "games": 0.4,
    "hotels": 0.5,
    "pros_cons": 0.5,
    "sst_phrases": 0.6,
}
NEUTRAL, SENTENCE, WORD, EMOJI_COPIES = 0.4, 0.5, 0.3, 12
# The teacher scores plain statements a little above zero, and clear opinions too timidly.
TEACHER_LEAN, TEACHER_DOUBT, TEACHER_SHARPNESS = 0.15, 0.5, 3
SHARPNESS = 1.1  # soft labels and neutral rows leave the model this much too unsure
TEACHER_SAY = 0.4  # in the label of a short review that it has also read
REVIEW_HINT = 0.3  # a sentence leans the way of the review that it is from
HEAVIEST = 20  # a heavier weight comes from one review that repeats a rare word
RATES = (1.0, 2.0)
ABOUT = "A general English model, from public reviews, tweets and their sentences."


class Row(NamedTuple):
    text: str
    chance: float
    importance: float
    source: str


def _soft(z: float, hint: float = 0) -> float:
    """The teacher's score as a chance. One that is near zero becomes exactly neutral."""
    return float(
        sigmoid(TEACHER_SHARPNESS * shrink(np.array(z - TEACHER_LEAN), TEACHER_DOUBT) + hint)
    )


def source_rows(data: Path, source: str, tutor: teacher.Teacher) -> list[Row]:
    """A source's reviews, with positive and negative weighed equally, and their sentences."""
    reviews = read(data, source)
    parts = (
        tutor.scores(teacher.source_sentences(data, source)) if source in teacher.SENTENCES else {}
    )
    judged = parts | (
        tutor.scores(teacher.lesson(data, source)) if source in teacher.LESSONS else {}
    )
    positive = np.mean([chance > 0.5 for _, chance in reviews if chance != 0.5])
    rows = []
    for number, (text, chance) in enumerate(reviews):
        if number < MOST_REVIEWS.get(source, len(reviews)):
            balance = (
                NEUTRAL if chance == 0.5 else 0.5 / (positive if chance > 0.5 else 1 - positive)
            )
            target = (
                chance + TEACHER_SAY * (_soft(judged[text]) - chance) if text in judged else chance
            )
            rows.append(Row(text, target, IMPORTANCE.get(source, 1) * balance, source))
        for part in sentences(text) if parts else ():
            if part != text and part in parts:
                target = _soft(parts.pop(part), REVIEW_HINT * (2 * chance - 1))
                rows.append(Row(part, target, SENTENCE, source))
    return rows


def word_rows(data: Path, tutor: teacher.Teacher) -> list[Row]:
    """Single words, which teach those that the reviews use rarely, and emoji."""
    words = tutor.scores(teacher.common_words(data))
    rows = [Row(word, _soft(z), WORD, "words") for word, z in words.items()]
    for chance, *emoji in listed("emoji.txt"):
        rows += [
            Row(" " * copy + each, float(chance), 1, "words")
            for each in emoji
            for copy in range(EMOJI_COPIES)
        ]
    return rows


def spread(x: Matrix, sources: Ints) -> Floats:
    """Over how many sources each term's use is spread. A topic word belongs to one or two."""
    uses = x.transposed_times(np.eye(sources.max() + 1, dtype=np.float32)[sources])
    shares = np.sqrt(uses / uses.sum(axis=0))
    return np.maximum(shares.sum(axis=1) ** 2 / ((shares**2).sum(axis=1) + 1e-30), 1)


def with_stretches(weights: dict[str, float], uses: dict[str, int]) -> dict[str, float]:
    """Add `booring` for `boring`: it is what the tokenizer makes of any longer stretch."""
    strong = [
        w
        for w, value in weights.items()
        if re.fullmatch("[a-z]{3,12}", w) and abs(value) > 1.5 and uses[w] > 300
    ]
    stretched = {
        word[: place + 1] + word[place:]: weights[word]
        for word in strong
        for place, letter in enumerate(word)
        if (letter in "aeiou" or place == len(word) - 1)
        and letter * 2 not in word[max(place - 1, 0) : place + 2]
    }
    return weights | {word: value for word, value in stretched.items() if uses.get(word, 0) < 50}


def with_negations(weights: dict[str, float], uses: dict[str, int]) -> dict[str, float]:
    """A bad word that is seldom seen after a negator is taken to be good there, as in `no rust`."""
    guesses = {
        NEGATED + word: min(-value, 5) / (1 + uses.get(NEGATED + word, 0) / 100)
        for word, value in weights.items()
        if word.isalpha() and value < -1 and uses[word] >= 40
    }
    return weights | {term: weights.get(term, 0) + guess for term, guess in guesses.items()}


def build(data: Path, left_out: Collection[str]) -> revsent.Model:
    tutor, sources = teacher.Teacher(data, left_out), [s for s in SOURCES if s not in left_out]
    rows = word_rows(data, tutor) + [
        row for source in sources for row in source_rows(data, source, tutor)
    ]
    rows.sort(key=lambda row: shuffled(row.text[::-1]))
    texts = Texts.of([row.text for row in rows])
    corpus = Corpus.of(texts)
    vocabulary = Vocabulary(corpus, (3, 5), 500_000, None)
    x = vocabulary.matrix(np.arange(len(rows)))
    names = vocabulary.spell(np.arange(len(vocabulary.uses)))

    allowed = word_filter(data)
    verdicts = {word: allowed(word) for word in {word for name in names for word in name.split()}}
    trust = vocabulary.trust() * [all(map(verdicts.get, name.split())) for name in names]
    trust *= [not name.startswith("but ") for name in names]  # they would undo the rule for `but`
    trust *= np.sqrt(spread(x, np.unique([row.source for row in rows], return_inverse=True)[1]))
    trust *= vocabulary.uses**0.2  # with this much data, common terms can afford longer steps

    y = np.array([[row.chance] for row in rows])
    problem = Problem(x, y, np.array([row.importance for row in rows]), np.zeros_like(y))
    evidence = weigh_evidence(problem, trust, corpus.variety)
    linear = descend(problem, evidence, RATES[1], descend(problem, evidence, RATES[0]))
    kept = vocabulary.strongest(linear.weights, TERMS).tolist()
    weights = {names[column]: SHARPNESS * linear.weights[column, 0] for column in kept}
    uses = dict(zip(names, vocabulary.uses.tolist(), strict=True))
    weights = with_stretches(with_negations(weights, uses), uses)
    weights = {name: value for name, value in weights.items() if " " in name or allowed(name)}

    seen = Texts.of([text for source in sources for text, _ in read(data, source)])
    model = revsent.Model(
        ("negative", "positive"),
        Features(Ngrams(list(weights))),
        Linear(
            np.clip([[*weights.values()]], -HEAVIEST, HEAVIEST).T.round(2), linear.bias.round(2)
        ),
        {"about": ABOUT, "rows": len(rows)},
    )
    return replace(
        model,
        seen=BloomFilter.of(np.hstack([Tokenized(part).fingerprints() for part in seen.batches()])),
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--leave-out", type=lambda names: names.split(","), default=[])
    arguments = parser.parse_args()
    model = build(arguments.data, arguments.leave_out)
    for source in arguments.leave_out:
        texts, labels = zip(
            *((t, c > 0.5) for t, c in read(arguments.data, source) if c != 0.5), strict=True
        )
        result = revsent.evaluate(model, texts, labels)
        print(f"{source:16}balanced accuracy {result.balanced_accuracy:.1%}, ECE {result.ece:.3f}")
    if not arguments.leave_out:
        revsent.save(model, OUTPUT)
        # With its emoji escaped it is ASCII, which Python parses more quickly.
        text = re.sub(
            r"[^\0-\x7f]+", lambda wide: json.dumps(wide[0])[1:-1], OUTPUT.read_text("utf-8")
        )
        OUTPUT.write_text(text, "utf-8")
        print(f"{model}, {OUTPUT.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
