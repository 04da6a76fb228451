"""The built-in model's accuracy, in percent, beside VADER and nlptown's multilingual BERT.

    python benchmarks/builtin.py DATA [english] [neutral] [languages] [start] [bert]

DATA holds scorecard/, neutral/ and languages/. With no table named, all but `bert` are printed.
`bert` needs the `teacher` extra and a quarter of an hour, and keeps its answers in .cache/.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from common import heading, read, row

import revsent
from revsent.languages import LANGUAGES

BERT = "nlptown/bert-base-multilingual-uncased-sentiment"
BERT_ROWS = 25  # of each class of each set
SIDES = {"negative": -1, "1": -1, "2": -1, "neutral": 0, "3": 0, "4": 1, "5": 1, "positive": 1}
CACHE = Path(__file__).parents[1] / ".cache" / "bert.json"


def sets(folder: Path) -> Iterator[tuple[str, list[str], np.ndarray]]:
    """Each set's name, texts and sides: -1, 0 or 1."""
    for path in sorted(folder.glob("*.csv.gz")):
        texts, labels = read(path)
        yield path.name.partition(".")[0], texts, np.array([SIDES[label] for label in labels])


def balanced(scores: np.ndarray, sides: np.ndarray) -> float:
    """Positive against negative, by the score's sign. A zero, or no answer, is half right."""
    return 50 + 25 * (np.sign(scores[sides > 0]).mean() - np.sign(scores[sides < 0]).mean())


def ours(texts: list[str]) -> np.ndarray:
    predictions = revsent.load().predict(texts)
    return predictions.z * predictions.known


def vader(texts: list[str]) -> np.ndarray:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyzer = SentimentIntensityAnalyzer()
    return np.array([analyzer.polarity_scores(text)["compound"] for text in texts])


def english(data: Path) -> None:
    heading("English", "source", "revsent", "VADER", "called neutral", "sent to another language")
    model, figures, all_texts, all_sides = revsent.load(), [], [], []
    for name, texts, sides in sets(data / "scorecard"):
        predictions = model.predict(texts)
        shares = np.mean(predictions.labels == "neutral"), np.mean(predictions.languages != "en")
        scores = [balanced(judge(texts), sides) for judge in (ours, vader)]
        figures.append([*scores, *(100 * share for share in shares)])
        row([name, *figures[-1]])
        all_texts += texts
        all_sides += sides.tolist()
    row(["mean", *np.mean(figures, axis=0)])
    print(f"\nCalibration error: {revsent.evaluate(model, all_texts, all_sides).ece:.3f}")
    texts, labels = read(data / "medicines" / "test.csv.gz")
    sides = np.array([SIDES[label] for label in labels])
    called = np.mean(model.predict(texts).labels[sides != 0] == "neutral")
    print(f"medicines: {balanced(ours(texts), sides):.1f}, and {called:.1%} called neutral")


def neutral(data: Path) -> None:
    heading("Three classes", "source", "revsent", "VADER")
    figures = []
    for name, texts, sides in sets(data / "neutral"):
        labels, compound = revsent.load().predict(texts).labels, vader(texts)
        mine = np.array([SIDES.get(label, 9) for label in labels])
        theirs = np.sign(compound) * (np.abs(compound) >= 0.05)
        recalls = ([np.mean(said[sides == n] == n) for n in (-1, 0, 1)] for said in (mine, theirs))
        figures.append([100 * np.mean(each) for each in recalls])
        row([name, *figures[-1]])
    row(["mean", *np.mean(figures, axis=0)])


def languages(data: Path) -> None:
    heading("Other languages", "language", "sets", "revsent", "worst set", "called neutral")
    figures = defaultdict(list)
    for name, texts, sides in sets(data / "languages" / "scorecard"):
        called = 100 * np.mean(revsent.load().predict(texts).labels == "neutral")
        figures[name[:2]].append([balanced(ours(texts), sides), called])
    figures["mean of the sets"] = [each for own in figures.values() for each in own]
    for code, own in figures.items():
        scores, called = np.transpose(own)
        row([LANGUAGES.get(code, code), len(own), scores.mean(), scores.min(), called.mean()])


def start(data: Path) -> None:
    """On the sets whose source no built-in model has seen."""
    heading("100 rows, mean of 5 draws", "set", "built-in alone", "default", "from scratch")
    for name, texts, sides in sets(data / "languages" / "scorecard"):
        if (data / "languages" / name).exists():
            continue
        figures = []
        for seed in range(5):
            train, test = np.split(np.random.default_rng(seed).permutation(len(texts)), [100])
            few, rest = ([texts[n] for n in rows] for rows in (train, test))
            trained = (revsent.train(few, sides[train], start=s) for s in (None, "scratch"))
            models = revsent.load(), *trained
            figures.append([balanced(model.predict(rest).z, sides[test]) for model in models])
        row([name, *np.mean(figures, axis=0)])


def bert_judge() -> Callable[[list[str]], np.ndarray]:
    """The chance of four or five stars, less that of one or two."""
    answers = json.loads(CACHE.read_text()) if CACHE.exists() else {}

    def judge(texts: list[str]) -> np.ndarray:
        if missing := [text for text in texts if text not in answers]:
            from transformers import pipeline

            classify = pipeline("text-classification", BERT, top_k=None, truncation=True)
            for text, stars in zip(missing, classify(missing), strict=True):
                answers[text] = sum(SIDES[each["label"][0]] * each["score"] for each in stars)
            CACHE.parent.mkdir(exist_ok=True)
            CACHE.write_text(json.dumps(answers))
        return np.array([answers[text] for text in texts])

    return judge


def bert(data: Path) -> None:
    heading(f"On the first {BERT_ROWS} rows of each class", "language", "rows", "revsent", "BERT")
    judge, figures = bert_judge(), defaultdict(list)
    for folder in (data / "languages" / "scorecard", data / "scorecard"):
        for name, texts, sides in sets(folder):
            rows = np.concatenate([np.flatnonzero(sides == side)[:BERT_ROWS] for side in (-1, 1)])
            sample = [texts[n] for n in rows]
            code = "en" if folder.parent == data else name[:2]
            figures[code].append([balanced(each(sample), sides[rows]) for each in (ours, judge)])
    figures["all but English"] = [e for code, own in figures.items() if code != "en" for e in own]
    for code, own in figures.items():
        row([LANGUAGES.get(code, code), 2 * BERT_ROWS * len(own), *np.mean(own, axis=0)])


if __name__ == "__main__":
    TABLES = {table.__name__: table for table in (english, neutral, languages, start, bert)}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(TABLES):
        sys.exit(__doc__)
    for wanted in sys.argv[2:] or list(TABLES)[:-1]:
        TABLES[wanted](Path(sys.argv[1]))
