"""Whether training can be trusted: corrections, updates, near-copies, and which rows to label.

    python benchmarks/learning.py DATA [corrections] [updates] [copies] [labelling]

DATA is as for accuracy.py. With no table named, all are printed.
"""

import sys
from pathlib import Path

import numpy as np
from accuracy import UNSEEN, draws
from common import Labelled, heading, row

import revsent

DRAWS = 5


def pick(rows: Labelled, numbers: np.ndarray | range) -> Labelled:
    return [rows[0][n] for n in numbers], [rows[1][n] for n in numbers]


def corrections(data: Path) -> None:
    title = f"Correcting the built-in model's mistakes: {len(UNSEEN)} sources, {DRAWS} draws each"
    heading(title, "corrections", "hold, %", "others' probability moves, mean", "worst draw")
    builtin = revsent.load("builtin:en")
    for size in (1, 2, 10, 30):
        holds, moves = [], []
        for name in UNSEEN:
            for pool, (others, _) in draws(data, name, None, DRAWS):
                wrong = np.flatnonzero(builtin.predict(pool[0]).labels != pool[1])
                texts, labels = pick(pool, wrong[:size])
                model = revsent.train(texts, labels, start=builtin)
                holds += list(model.predict(texts).labels == labels)
                before, after = (each.predict(others).probability for each in (builtin, model))
                moves.append(np.abs(after - before).mean())
        row([size, 100 * np.mean(holds), f"{np.mean(moves):.4f}", f"{max(moves):.4f}"])


def updates(data: Path) -> None:
    title = f"Updates: the change in test log loss, {len(UNSEEN)} sources, {DRAWS} draws each"
    heading(title, "start", "new rows", "old rows again", "mean", "worst draw")
    plans = [(500, 20, 0), (500, 100, 0), (500, 100, 500), (500, 0, 500), (100, 500, 0)]
    for old, new, again in [*plans, (0, 100, 0), (0, 500, 0)]:
        changes = []
        for name in UNSEEN:
            for pool, test in draws(data, name, old + new, DRAWS):
                start = (
                    revsent.train(*pick(pool, range(old))) if old else revsent.load("builtin:en")
                )
                model = revsent.train(*pick(pool, range(old - again, old + new)), start=start)
                before, after = (revsent.evaluate(each, *test).log_loss for each in (start, model))
                changes.append(after - before)
        start_name = f"{old} rows" if old else "built-in"
        row([start_name, new, again, f"{np.mean(changes):+.4f}", f"{max(changes):+.4f}"])


def copies(data: Path) -> None:
    title = "Each of 1,000 reviews also present as a near-copy: accuracy from scratch"
    heading(title, "source, copy", "held-out score", "test")
    changes = {
        "none": lambda text: text,
        "cut to half": lambda text: text[: len(text) // 2],
        "cut to 80 letters, with Read more": lambda text: text[:80] + "… Read more",
        "with Read more": lambda text: text + " Read more",
        "with a title": lambda text: "Verified purchase: " + text,
    }
    for name in ("medicines", "gadgets", "airline_tweets", "imdb"):
        (texts, labels), test = next(draws(data, name, 1000, 1))
        for kind, change in changes.items():
            model = revsent.train([*texts, *map(change, texts)], labels * 2, start="scratch")
            scores = model.training["held_out"]["accuracy"], revsent.evaluate(model, *test).accuracy
            row([f"{name}, {kind}", *(100 * score for score in scores)])


def labelling(data: Path) -> None:
    title = f"Which rows of medicines to label: mean of {2 * DRAWS} draws"
    heading(title, "rows", "accuracy", "balanced accuracy", "log loss")
    builtin = revsent.load("builtin:en")
    results: dict[str, list[revsent.Evaluation]] = {}
    for pool, test in draws(data, "medicines", None, 2 * DRAWS):
        least_sure = np.abs(builtin.predict(pool[0]).z).argsort()
        models = {"none": builtin}
        for size in (100, 300, 1000):
            for name, rows in (("at random", range(size)), ("least sure", least_sure[:size])):
                models[f"{size:,} {name}"] = revsent.train(*pick(pool, rows), start=builtin)
        for name, model in models.items():
            results.setdefault(name, []).append(revsent.evaluate(model, *test))
    for name, found in results.items():
        means = np.mean([(r.accuracy, r.balanced_accuracy, r.log_loss) for r in found], axis=0)
        row([name, 100 * means[0], 100 * means[1], f"{means[2]:.3f}"])


if __name__ == "__main__":
    TABLES = {table.__name__: table for table in (corrections, updates, copies, labelling)}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(TABLES):
        sys.exit(__doc__)
    for wanted in sys.argv[2:] or TABLES:
        TABLES[wanted](Path(sys.argv[1]))
