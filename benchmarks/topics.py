"""The figures for topics: python benchmarks/topics.py DATA [PART...]

DATA holds aspects/NAME/{train,test}.csv.gz, with the header text,aspect,label, and the labelled
sets of accuracy.py. The parts are aspects, found, changes and speed, and `fit`, which prints the
weights for revsent/topics/feeling.py and reads only the train files.
"""

import argparse
import csv
import gzip
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from common import heading, read, row

import revsent
from revsent.topics import Topic, feeling

MODEL = revsent.load()
MONTHS = [f"2026-{month:02}-15" for month in range(1, 13)]
ROWS, PLANTED = 12_000, 30
# A file, and parts that its reviews complain of.
PARTS = {
    "phone_india/train": ["speaker", "charger", "sensor", "sim", "processor"],
    "fast_food/train": ["fries", "coffee", "sauce", "nuggets", "cheese"],
    "grocery_delivery/train": ["eggs", "bread", "milk", "chicken", "substitution"],
}
# A small process starts each timed command, since a child's peak memory includes its parent's.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


def aspect_sets(data: Path, split: str) -> dict[str, list[dict[str, str]]]:
    sets = {}
    for path in sorted(data.glob(f"aspects/*/{split}.csv.gz")):
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            sets[path.parent.name] = list(csv.DictReader(file))
    return sets


def polar(rows: list[dict[str, str]]) -> tuple[list[str], list[str], np.ndarray]:
    """The texts, their aspects, and whether each is positive, with neutral rows left out."""
    rows = [each for each in rows if each["label"] != "neutral"]
    is_positive = np.array([each["label"] == "positive" for each in rows])
    return [each["text"] for each in rows], [each["aspect"] for each in rows], is_positive


def balanced_accuracy(labels: np.ndarray, is_positive: np.ndarray) -> float:
    """An answer that is neither positive nor negative is wrong."""
    recalls = (
        (labels[is_positive] == "positive").mean(),
        (labels[~is_positive] == "negative").mean(),
    )
    return 100 * float(np.mean(recalls))


def aspects(data: Path) -> None:
    heading("Feeling toward a topic", "set", "whole review", "topic", "neutral counted wrong")
    figures = []
    for name, rows in aspect_sets(data, "test").items():
        texts, about, is_positive = polar(rows)
        answers = (
            MODEL.predict(texts, classes="binary"),
            MODEL.predict(texts, about=about, classes="binary"),
            MODEL.predict(texts, about=about),
        )
        figures.append([balanced_accuracy(each.labels, is_positive) for each in answers])
        row([name, *figures[-1]])
    row(["mean", *np.mean(figures, axis=0).tolist()])


def fit(data: Path) -> None:
    """Logistic regression on the windows' scores. Each class of each set counts the same."""
    from sklearn.linear_model import LogisticRegression

    english, x, y, sample_weight = revsent.load("builtin:en"), [], [], []
    for rows in aspect_sets(data, "train").values():
        texts, about, is_positive = polar(rows)
        reading = feeling.Reading(
            english.features, english.explained, revsent.texts.Texts.of(texts)
        )
        names = sorted(set(about))
        finder = feeling.topic_finder(tuple(map(Topic, names)), reading.tokens.rules)
        mentions = finder.find(reading.tokens)
        wanted = np.searchsorted(names, about)[reading.row_of[mentions.starts]]
        mentions = mentions.select((finder.owners[mentions.numbers] == wanted).nonzero()[0])
        reviews = reading.row_of[mentions.starts]
        counts, nothing = np.bincount(reviews), reading.shifts(mentions, {})
        scores = [(reading.shifts(mentions, {name: 1}) - nothing)[0] for name in feeling.WINDOWS]
        found = counts.nonzero()[0]
        x.append(np.array([np.bincount(reviews, s)[found] / counts[found] for s in scores]).T)
        y.append(is_positive[found])
        sample_weight.append(1000 / np.bincount(y[-1])[y[-1].astype(int)])
    fitted = LogisticRegression(C=10).fit(np.vstack(x), np.hstack(y), np.hstack(sample_weight))
    print(dict(zip(feeling.WINDOWS, fitted.coef_[0].round(2).tolist(), strict=True)))
    print("bias", fitted.intercept_.round(2), "against the model's", english.explained.bias)


def found(data: Path) -> None:
    heading("The ten most marked terms, in the top 20 topics", "set", "train", "test", "missed")
    figures, splits = [], [aspect_sets(data, split) for split in ("train", "test")]
    for name in splits[0]:
        missed = []
        for rows in (split[name] for split in splits):
            summary = revsent.summarize(MODEL, list({each["text"]: 0 for each in rows}), top=20)
            words = {word for topic in summary.topics for word in (topic.name, *topic.words)}
            marked = Counter(each["aspect"].lower() for each in rows).most_common(10)
            missed.append([term for term, _ in marked if term not in words])
        figures.append([100.0 - 10 * len(terms) for terms in missed])
        row([name, *figures[-1], "; ".join(map(", ".join, missed))])
    row(["mean", *np.mean(figures, axis=0).tolist(), ""])


def changes(data: Path, shuffles: int = 40) -> None:
    """A planted fault is 30 reviews with a low rating that name a part, moved into one month."""
    heading("Changes", "file", f"false alarms in {shuffles}", "planted faults found", "missed")
    random = np.random.default_rng(0)
    for name, parts in PARTS.items():
        texts, stars = read(data / f"{name}.csv.gz")
        chosen = random.permutation(len(texts))[:ROWS]
        texts, is_low = [texts[n] for n in chosen], np.isin(stars, ["1", "2", "negative"])[chosen]
        summaries = (
            revsent.summarize(MODEL, texts, by=random.choice(MONTHS, len(texts)), top=0)
            for _ in range(shuffles)
        )
        alarms, missed = sum(bool(summary.changes) for summary in summaries), []
        for part in parts:
            complaints = (MODEL.predict(texts, about=part).known & is_low).nonzero()[0]
            dates = random.choice(MONTHS, len(texts))
            dates[random.permutation(complaints)[:PLANTED]] = MONTHS[6]
            reported = revsent.summarize(MODEL, texts, by=dates, top=0).changes
            if not any(part in each.words and each.group == MONTHS[6][:7] for each in reported):
                missed.append(f"{part} ({len(complaints)} complaints)")
        row([name, alarms, f"{len(parts) - len(missed)} of {len(parts)}", ", ".join(missed)])


def cost(*command: object) -> tuple[float, float]:
    """The least CPU seconds of three runs, and the peak memory in MB."""
    arguments = [sys.executable, "-c", METER, *map(str, command)]
    runs = [subprocess.check_output(arguments).split() for _ in range(3)]
    return min((float(seconds), float(memory)) for seconds, memory in runs)


def speed(data: Path) -> None:
    """Set REVSENT_BEFORE to an earlier release's command to time that as well."""
    heading("Speed", "file", "command", "CPU seconds", "MB")
    ours, before = Path(sys.executable).with_name("revsent"), os.environ.get("REVSENT_BEFORE")
    short = [" ".join(text.split()) for text in read(data / "pros_cons/train.csv.gz")[0]]
    reviews = [" ".join(text.split()) for text in read(data / "grocery_delivery/train.csv.gz")[0]]
    with tempfile.TemporaryDirectory() as folder:
        for texts, size in ((reviews, ROWS), (short, 1_000_000), (short, 2_000_000)):
            path = Path(folder, "reviews.txt")
            with path.open("w", encoding="utf-8") as file:
                file.writelines(f"{texts[number % len(texts)]}\n" for number in range(size))
            commands = {
                "summarize": (ours, "summarize", path),
                "predict": (ours, "predict", "-i", path),
            }
            if before and size == ROWS:
                commands["summarize, before"] = before, "summarize", path
            for name, command in commands.items():
                seconds, memory = cost(*command)
                row([f"{size:,} reviews", name, f"{seconds:.2f}", round(memory)])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (aspects, found, changes, speed, fit)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts)[:-1])
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.data)
