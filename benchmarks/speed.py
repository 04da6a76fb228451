"""Speed and memory beside the peers, as whole processes.

    python benchmarks/speed.py DATA [peers] [wide] [api] [--runs N] [--work FOLDER]

It times the `revsent` that is installed beside this Python, so install a wheel, not the checkout.
The peers are Vowpal Wabbit and VADER from the `benchmarks` extra, and a `fasttext` on the PATH.
It runs on Linux, and writes 2 GB of inputs to the work folder.
"""

import argparse
import csv
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import inputs
from common import heading, read, row

PREDICT = "revsent predict -m builtin --no-text"
VW = "python -m vowpalwabbit --quiet --loss_function logistic"
FASTTEXT = "fasttext supervised -wordNgrams 2 -dim 10 -lr 0.5 -epoch 5 -thread 2"
TRAIN = "revsent train -o model.json"
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
ENVIRONMENT["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

# What is run, with {} for the file; then the large input and the small one.
WIDE = [
    (f"{PREDICT} -i {{}}", "mixed.txt", "small.txt"),
    ("revsent predict -i {}", "mixed.txt", "small.txt"),
    *(
        (f"revsent predict -i {{}} -f {form}", "mixed.txt", "small.txt")
        for form in ("csv", "jsonl", "table")
    ),
    *(("revsent predict -i {}", f"mixed.{end}", f"small.{end}") for end in inputs.ENDINGS),
    ("revsent predict -i {} -f jsonl", "mixed.csv", "small.csv"),
    ("revsent predict -i {} -m stars.json", "mixed.csv", "small.csv"),
    ("revsent predict -i {} --explain", "mixed.txt", "small.txt"),
    ("revsent predict -i {} --explain -f jsonl", "mixed.txt", "small.txt"),
    ("revsent featurize -i {}", "mixed.csv", "small.csv"),
    ("revsent featurize -i {} -m builtin -f svmlight", "mixed.csv", "small.csv"),
    ("revsent eval {}", "mixed.csv", "small.csv"),
    ("revsent eval {} --report page.html", "mixed.csv", "small.csv"),
    ("revsent summarize {}", "mixed.csv", "small.csv"),
    ("revsent summarize {} --by date --report page.html", "mixed.csv", "small.csv"),
    *(
        (f"{TRAIN} {{}} {flags}".strip(), "mixed.csv", "small.csv")
        for flags in (
            "",
            "--classes keep",
            "--features counts",
            "--strength 1e-5",
            "--penalty l1",
            "--solver gd",
        )
    ),
]


def start(command: str) -> subprocess.Popen[bytes]:
    quiet = subprocess.DEVNULL
    return subprocess.Popen(shlex.split(command), stdout=quiet, stderr=quiet, env=ENVIRONMENT)


def seconds(command: str) -> float:
    began = time.perf_counter()
    if start(command).wait():
        sys.exit(f"failed: {command}")
    return time.perf_counter() - began


def timings(runs: int, *commands: str) -> list[tuple[float, ...]]:
    """The commands take turns, so that a busy spell falls on them all."""
    rounds = [list(map(seconds, commands)) for _ in range(runs)]
    return list(zip(*rounds, strict=True))


def medians(runs: int, *commands: str) -> list[float]:
    return list(map(statistics.median, timings(runs, *commands)))


def peak_memory(command: str) -> int:
    """The sum of the peak resident sizes of a process and its children, in MB.

    Pages that they share are counted once for each, so it is an upper bound.
    """
    process, peaks = start(command), {}
    while process.poll() is None:
        with suppress(OSError, IndexError):
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            for pid in (process.pid, *children):
                peaks[pid] = int(
                    Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]
                )
        time.sleep(0.005)
    return sum(peaks.values()) // 1000


def megabytes(name: str) -> float:
    return os.path.getsize(name) / 1e6


def peers(data: Path, runs: int) -> None:
    inputs.for_peers(data)
    seconds(f"{VW} --ngram 2 -b 22 -d train.vw -f model.vw")
    columns = "revsent, s", "peer, s", "peer's range", "times as fast", "peak MB"
    heading("Beside the peers", "work", "peer", *columns)

    def race(work: str, ours: str, peer: str, theirs: str, runs: int = runs) -> None:
        both = timings(runs, ours, theirs)
        mine, other = map(statistics.median, both)
        times = f"{mine:.3f}", f"{other:.3f}", f"{min(both[1]):.2f} to {max(both[1]):.2f}"
        row([work, peer, *times, f"{other / mine:.2f}", peak_memory(ours)])

    for size in ("long", "short"):
        wabbit = f"{VW} -t -i model.vw -d {size}.vw -p /dev/null"
        work = f"{megabytes(size + '.txt'):.0f} MB of {size} lines"
        race(work, f"{PREDICT} -i {size}.txt", "Vowpal Wabbit", wabbit)
        race("the same, CSV in and out", f"revsent predict -i {size}.csv", "Vowpal Wabbit", wabbit)
    learn = f"{FASTTEXT} -input train.ft -output ft"
    race("train on imdb", f"{TRAIN} one.csv", "fastText", learn)
    race("the same, from gzip", f"{TRAIN} {data}/imdb/train.csv.gz", "fastText", learn)
    race(
        "long lines",
        f"{PREDICT} -i long.txt",
        "fastText",
        "fasttext predict-prob ft.bin long.ft",
        1,
    )
    bare = "python -c 'import numpy, typer'"
    race(
        "one review, start to exit",
        "revsent predict 'Great movie'",
        "`import numpy, typer`",
        bare,
        8 * runs,
    )

    heading("Memory for training", "rows", "mean bytes", "seconds", "peak MB", "rows a GB")
    for name in ("one.csv", "ten.csv", "many.csv"):
        with open(name, encoding="utf-8", newline="") as file:
            rows = sum(1 for _ in csv.reader(file)) - 1
        took, peak = medians(min(runs, 3), f"{TRAIN} {name}")[0], peak_memory(f"{TRAIN} {name}")
        size = os.path.getsize(name) // rows
        row([f"{rows:,}", size, took, peak, f"{round(1000 * rows // peak, -3):,}"])

    heading("Other scripts", "text", "MB/s", "share of English")
    names = [f"{script}.txt" for script in ("english", *inputs.SCRIPTS)]
    times = medians(runs, *(f"{PREDICT} -i {name}" for name in names))
    rates = [megabytes(name) / took for name, took in zip(names, times, strict=True)]
    for name, rate in zip(names, rates, strict=True):
        row([name.removesuffix(".txt"), round(rate), f"{rate / rates[0]:.2f}"])


def wide(data: Path, runs: int) -> None:
    inputs.for_features(data)
    seconds("revsent train mixed.csv --classes keep -o stars.json")
    large = f"{megabytes('mixed.txt'):.0f} MB, s"
    heading("Every feature", "command", f"{inputs.SMALL} rows, s", large)
    for command, big, small in WIDE:
        times = medians(runs, command.format(small), command.format(big))
        shown = command.format("*" + big.removeprefix("mixed")).replace(" -o model.json", "")
        row([f"`{shown.removeprefix('revsent ')}`", *(f"{took:.2f}" for took in times)])
    for command in ("inspect", "--help", "train --help"):
        row([f"`{command}`", f"{medians(runs, f'revsent {command}')[0]:.2f}", ""])


def api(data: Path, runs: int) -> None:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    import revsent

    def median(work: Callable[[], object]) -> float:
        return statistics.median(timeit.repeat(work, number=1, repeat=runs))

    model, vader = revsent.load(), SentimentIntensityAnalyzer()
    heading("From Python", "work", "mean bytes", "revsent, µs a review", "VADER", "times as fast")
    for name, source, listed in (
        ("a short review a call", "phones", False),
        ("a list of tweets", "tweets", True),
        ("a list of product reviews", "speakers", True),
        ("a list of patients' reviews", "medicines", True),
        ("a list of film reviews", "imdb", True),
    ):
        texts = read(data / source / "test.csv.gz")[0][:5000]
        calls = [texts] if listed else texts
        ours = median(lambda calls=calls: [model.predict(each).labels for each in calls])
        theirs = median(lambda texts=texts: list(map(vader.polarity_scores, texts)))
        size = len("".join(texts).encode()) // len(texts)
        row([name, size, 1e6 * ours / len(texts), 1e6 * theirs / len(texts), theirs / ours])


if __name__ == "__main__":
    TABLES = {table.__name__: table for table in (peers, wide, api)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("tables", nargs="*", default=list(TABLES))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--work", help="keeps the inputs for the next run")
    arguments = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.makedirs(folder := arguments.work or scratch, exist_ok=True)
        os.chdir(folder)
        for wanted in arguments.tables:
            TABLES[wanted](arguments.data, arguments.runs)
