"""Accuracy beside scikit-learn, in percent.

    python benchmarks/accuracy.py DATA [sets] [curve] [harm] [encoder]

DATA holds NAME/train.csv.gz and NAME/test.csv.gz. With no table named, all
but `encoder` are printed.
"""

import sys
import timeit
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from common import Labelled, heading, read, row
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.pipeline import make_pipeline

import revsent

SETS = "imdb sst2 sst5 restaurants tweets games_de hotels_zh".split()
BALANCED = ("tweets", "games_de", "hotels_zh")
SEEN_BY_BUILTIN = ("games_de",)  # its test rows may be among the German model's training rows
UNSEEN = "phones gadgets airline_tweets speakers medicines".split()  # they have no train file
POLARITY = {"1": "negative", "2": "negative", "4": "positive", "5": "positive"}
POLARITY |= {name: name for name in POLARITY.values()}
DRAWS = 5


def peer(train: Labelled, test: Labelled, balanced: bool, name: str = "") -> float:
    """TF-IDF of words and pairs (of characters, for Chinese), with logistic regression."""
    analyzer = "char" if name == "hotels_zh" else "word"
    pipeline = make_pipeline(
        TfidfVectorizer(analyzer=analyzer, ngram_range=(1, 2), sublinear_tf=True, min_df=2),
        LogisticRegression(
            C=10 if name == "imdb" else 3,
            class_weight="balanced" if balanced else None,
            max_iter=2000,
        ),
    )
    measure = balanced_accuracy_score if balanced else accuracy_score
    return 100 * measure(test[1], pipeline.fit(*train).predict(test[0]))


def ours(train: Labelled, test: Labelled, balanced: bool, **options: Any) -> float:
    result = revsent.evaluate(revsent.train(*train, classes="keep", **options), *test)
    return 100 * (result.balanced_accuracy if balanced else result.accuracy)


def splits(data: Path, name: str) -> tuple[Labelled, Labelled]:
    return read(data / name / "train.csv.gz"), read(data / name / "test.csv.gz")


def draws(
    data: Path, name: str, size: int | None, count: int, neutral: bool = False
) -> Iterator[tuple[Labelled, Labelled]]:
    """Seeded splits of a source's distinct rows. A third is always kept for the test."""
    texts, labels = read(data / name / "test.csv.gz")
    names = POLARITY | ({"neutral": "neutral"} if neutral else {})
    rows = list({t: names[y] for t, y in zip(texts, labels, strict=True) if y in names}.items())
    for seed in range(count):
        order, kept = np.random.default_rng(seed).permutation(len(rows)), len(rows) // 3
        train, test = order[kept:][:size], order[:kept]
        yield tuple(tuple(zip(*(rows[n] for n in part), strict=True)) for part in (train, test))


def sets(data: Path) -> None:
    heading("Trained on one set", "set", "revsent", "from scratch", "scikit-learn")
    for name in SETS:
        case, balance = splits(data, name), name in BALANCED
        scores = (ours(*case, balance, balance=balance, start=start) for start in (None, "scratch"))
        scores = ["", list(scores)[1]] if name in SEEN_BY_BUILTIN else scores
        row([name + " (balanced)" * balance, *scores, peer(*case, balance, name)])
    counts = ours(*splits(data, "imdb"), False, features="counts")
    row(["imdb, --features counts", counts, "", ""])


def curve(data: Path) -> None:
    columns = ("revsent", "with --balance", "from scratch", "built-in alone", "scikit-learn")
    heading(f"Few labels: balanced accuracy, mean of {DRAWS} draws", "source, rows", *columns)
    builtin = revsent.load()
    for size in (100, 500, None):
        means = []
        for name in UNSEEN:
            cases = list(draws(data, name, size, DRAWS))
            scores = [
                [
                    ours(train, test, True),
                    ours(train, test, True, balance=True),
                    ours(train, test, True, balance=True, start="scratch"),
                    100 * revsent.evaluate(builtin, *test).balanced_accuracy,
                    peer(train, test, True),
                ]
                for train, test in cases
            ]
            means.append(np.mean(scores, axis=0))
            row([f"{name}, {len(cases[0][0][0]):,}", *means[-1]])
        row([f"**mean, {size or 'most'}**", *np.mean(means, axis=0)])


def topics(data: Path, size: int) -> tuple[Labelled, Labelled]:
    """Labels that are not sentiment: whether a review is of a phone or of a speaker, as 0 or 1."""
    parts = zip(
        *(next(draws(data, name, size // 2, 1)) for name in ("phones", "speakers")), strict=True
    )
    return tuple((a[0] + b[0], [0] * len(a[0]) + [1] * len(b[0])) for a, b in parts)


def harm(data: Path) -> None:
    heading(
        "Where the built-in model cannot help: accuracy", "set, rows", "default", "from scratch"
    )
    for size in (100, 1000):
        case = topics(data, size)
        scores = (ours(*case, False, start=start) for start in (None, "scratch"))
        row([f"topics, {len(case[0][0]):,}", *scores])


def encoder(data: Path) -> None:
    title = "The encoder: balanced accuracy, mean of 3 draws"
    heading(title, "source, rows", "ngrams", "ngrams,encoder")
    plans = [("airline_tweets", 2000, True), *product(UNSEEN, [500], [False])]
    for name, size, neutral in [*plans, ("airline_tweets", 2000, False)]:
        scores = [
            [ours(*case, True, balance=True, features=f) for f in ("ngrams", "ngrams,encoder")]
            for case in draws(data, name, size, 3, neutral)
        ]
        row([f"{name}{' with neutral' * neutral}, {size:,}", *np.mean(scores, axis=0)])
    texts = read(data / "airline_tweets" / "test.csv.gz")
    tweets = texts[0][:2000]
    for features in ("ngrams", "ngrams,encoder"):
        model = revsent.train(texts[0][:200], texts[1][:200], features=features)
        took = min(timeit.repeat(partial(model.predict, tweets), number=1, repeat=2))
        print(f"\n{features} scores {len(tweets) / took:,.0f} tweets a second.")


if __name__ == "__main__":
    TABLES = {table.__name__: table for table in (sets, curve, harm, encoder)}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(TABLES):
        sys.exit(__doc__)
    for wanted in sys.argv[2:] or list(TABLES)[:-1]:
        TABLES[wanted](Path(sys.argv[1]))
