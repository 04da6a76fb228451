"""Speed and memory beside the peers, as whole processes.

    python benchmarks/speed.py DATA [peers] [users] [wide] [api] [--runs N] [--work FOLDER]
    python benchmarks/speed.py DATA release --release BIN  # the bin folder of an earlier install

It times the `revsent` that is installed beside this Python, so install a wheel, not the checkout.
The peers come from the `benchmarks` and `teacher` extras, and a `fasttext` on the PATH.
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
from functools import partial
from pathlib import Path

import inputs
from common import heading, read, row

PREDICT = "revsent predict -m builtin --no-text"
VW = "python -m vowpalwabbit --quiet --loss_function logistic"
FASTTEXT = "fasttext supervised -wordNgrams 2 -dim 10 -lr 0.5 -epoch 5 -thread 2"
TRAIN = "revsent train -o model.json"
PIPELINES = Path(__file__).resolve().with_name("pipelines.py")
TRANSFORMERS = (
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    "nlptown/bert-base-multilingual-uncased-sentiment",
)
ONE_CALL = """
import revsent, timeit
model, texts = revsent.load(), open("calls.txt", encoding="utf-8").read().splitlines()
took = timeit.repeat(lambda: [model.predict(text).labels for text in texts], number=1, repeat=3)
print(min(took) / len(texts))
"""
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
    ("revsent predict -i {}", "mixed-languages.txt", "small-languages.txt"),
    ("revsent predict -i {} --about price --about sound", "mixed.csv", "small.csv"),
    ("revsent predict -i {} -o scored.xlsx", "mixed.csv", "small.csv"),
    ("revsent featurize -i {}", "mixed.csv", "small.csv"),
    ("revsent featurize -i {} -m builtin -f svmlight", "mixed.csv", "small.csv"),
    ("revsent eval {}", "mixed.csv", "small.csv"),
    ("revsent eval {} --report page.html", "mixed.csv", "small.csv"),
    ("revsent eval {} -m builtin -m builtin:en", "mixed.csv", "small.csv"),
    ("revsent summarize {}", "mixed.csv", "small.csv"),
    ("revsent summarize {}", "mixed-languages.txt", "small-languages.txt"),
    ("revsent summarize {} --report book.xlsx", "mixed.csv", "small.csv"),
    ("revsent summarize {} --by date --report page.html", "mixed.csv", "small.csv"),
    *(
        (f"{TRAIN} {{}} {flags}".strip(), "mixed.csv", "small.csv")
        for flags in (
            "",
            "--classes keep",
            "--features counts",
            "--strength 1e-5",
            "--penalty l1",
            "--penalty l2",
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
    """The peak resident size, in MB."""
    process, peak = start(command), 0
    while process.poll() is None:
        with suppress(OSError, IndexError):
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = int(status.split("VmHWM:")[1].split()[0])
        time.sleep(0.005)
    return peak // 1000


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

    inputs.in_all_languages(data)
    heading("Other text", "text", "MB/s", "share of English", "peak MB")
    names = [f"{script}.txt" for script in ("english", *inputs.SCRIPTS, "languages")]
    times = medians(runs, *(f"{PREDICT} -i {name}" for name in names))
    rates = [megabytes(name) / took for name, took in zip(names, times, strict=True)]
    for name, rate in zip(names, rates, strict=True):
        share, peak = f"{rate / rates[0]:.2f}", peak_memory(f"{PREDICT} -i {name}")
        row([name.removesuffix(".txt"), round(rate), share, peak])


def release(data: Path, runs: int, earlier: Path) -> None:
    inputs.for_peers(data)
    heading("Beside an earlier release", "work", "now, s", "then, s", "times its time", "peak MB")
    for command, count in (
        *((f"{PREDICT} -i {size}.txt", runs) for size in ("long", "short")),
        *((f"revsent predict -m builtin -i {size}.csv", runs) for size in ("long", "short")),
        ("revsent train one.csv -o {}.json", runs),
        ("revsent predict -m builtin 'Great movie'", 8 * runs),
    ):
        ours, theirs = command.format("now"), f"{earlier}/{command.format('then')}"
        now, then = medians(count, ours, theirs)
        row([f"`{ours}`", f"{now:.3f}", f"{then:.3f}", f"{now / then:.2f}", peak_memory(ours)])

    Path("calls.txt").write_text("\n".join(read(data / "phones" / "test.csv.gz")[0]), "utf-8")
    pythons = [sys.executable, str(earlier / "python")]
    rounds = [
        [float(subprocess.check_output([python, "-c", ONE_CALL])) for python in pythons]
        for _ in range(runs)
    ]
    now, then = map(statistics.median, zip(*rounds, strict=True))
    row(["one Python call", f"{now:.6f}", f"{then:.6f}", f"{now / then:.2f}", ""])


def users(data: Path, runs: int) -> None:
    """A transformer's rate is from the difference between two samples, so loading is left out."""
    inputs.for_features(data)
    inputs.for_peers(data)
    script = f"python {PIPELINES}"
    seconds(f"{script} fit one.csv")
    Path("tiny.csv").write_text("text\nGreat movie\n", "utf-8")
    with open("mixed.csv", encoding="utf-8", newline="") as file:
        rows = sum(1 for _ in csv.reader(file)) - 1
    heading(
        f"{rows:,} reviews, CSV to CSV", "tool", "seconds", "reviews a second", "revsent's lead"
    )
    commands = [f"{script} {peer} mixed.csv scored.csv" for peer in ("vader", "sklearn")]
    times = medians(min(runs, 3), "revsent predict -i mixed.csv -o scored.csv", *commands)
    for model in TRANSFORMERS:
        commands = [f"{script} {model} {name}.csv scored.csv" for name in ("tiny", "small")]
        seconds(commands[0])  # which fetches it
        one, sample = medians(1, *commands)
        times.append(one + (sample - one) * rows / (inputs.SMALL - 1))
    for name, took in zip(["revsent", "VADER", "scikit-learn", *TRANSFORMERS], times, strict=True):
        row([name, f"{took:,.2f}", f"{rows / took:,.1f}", f"{took / times[0]:,.0f}"])


def wide(data: Path, runs: int) -> None:
    inputs.for_features(data)
    inputs.in_all_languages(data)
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
    TABLES = {table.__name__: table for table in (peers, users, wide, api)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("tables", nargs="*", default=list(TABLES))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--work", help="keeps the inputs for the next run")
    parser.add_argument("--release", type=lambda path: Path(path).absolute())
    arguments = parser.parse_intermixed_args()
    TABLES["release"] = partial(release, earlier=arguments.release)
    with tempfile.TemporaryDirectory() as scratch:
        os.makedirs(folder := arguments.work or scratch, exist_ok=True)
        os.chdir(folder)
        for wanted in arguments.tables:
            TABLES[wanted](arguments.data, arguments.runs)
