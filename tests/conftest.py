import csv
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import revsent
from revsent.cli.app import run

ROOT = Path(__file__).parents[1]
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def records(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, *words):
        """Whether it ended with status 2 and one message that holds these words."""
        errors = [line for line in self.err.splitlines() if line.startswith("error: ")]
        assert (self.status, len(errors)) == (2, 1), self.err
        assert all(word in errors[0] for word in words), errors[0]
        return True


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Every test starts in an empty folder, on a plain screen of 80 columns."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("REVSENT_MODEL", "FORCE_COLOR", "NO_COLOR", "PYTHONUNBUFFERED"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.fixture
def cli(capfdbinary, tmp_path_factory):
    """Run a command in this process."""

    def call(*arguments, stdin=b""):
        typed = tmp_path_factory.getbasetemp() / "stdin"
        typed.write_bytes(stdin.encode() if isinstance(stdin, str) else stdin)
        saved = os.dup(0)
        try:
            with typed.open("rb") as file:
                os.dup2(file.fileno(), 0)
            status = run(list(map(str, arguments)))
        finally:
            os.dup2(saved, 0)
            os.close(saved)
        out, err = capfdbinary.readouterr()
        return Result(status, out.decode(), err.decode())

    return call


@pytest.fixture(scope="session")
def command():
    """The start of a command line for a real process."""
    return [sys.executable, "-m", "revsent"]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def sample():
    return ROOT / "data" / "reviews.csv"


@pytest.fixture(scope="session")
def reviews(sample):
    """The texts and labels of the sample reviews."""
    with sample.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]


@pytest.fixture(scope="session")
def stars(reviews):
    """The same texts, with five classes that the words only partly explain."""
    texts, labels = reviews
    steps = {"negative": (1, 1, 2, 3), "positive": (5, 5, 4, 3)}
    return texts, [steps[label][len(text) % 4] for text, label in zip(texts, labels, strict=True)]


@pytest.fixture(scope="session")
def builtin():
    return revsent.load()


@pytest.fixture(scope="session")
def scratch(reviews):
    return revsent.train(*reviews, start="scratch")


@pytest.fixture(scope="session")
def star_model(stars):
    return revsent.train(*stars, classes="keep", features="ngrams,counts")


@pytest.fixture(scope="session")
def neutral_model(reviews):
    asked = [
        f"{how} {what}?"
        for how in "When does it open,Where is,Who runs,Which way is,What time is".split(",")
        for what in "the desk,the shop,it,the show,the station,the next one,lunch,there".split(",")
    ]
    return revsent.train(reviews[0] + asked, reviews[1] + ["neutral"] * 40, start="scratch")


@pytest.fixture
def worked_example(folder):
    path = folder / "worked.csv"
    path.write_text(
        "text,label\nI was happy with this great movie,1\nThat was terrible,0\nGreat movie,1\n"
        "The terrible acting actually made it fun to watch,0\n"
    )
    return path
