"""No flag is ignored, and each exit status means one thing."""

import os
import sys
from pathlib import Path
from subprocess import DEVNULL, PIPE, run

import pytest

from revsent import RevsentError
from revsent.cli.shared import tell
from revsent.errors import import_extra


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("predict Good -m builtin --model builtin", "-m"),
        ("predict Good -f csv -f tsv", "--format"),
        ("train a.csv --seed 1 --seed=2", "--seed"),
        ("predict Good --encoding cp1252", "--encoding"),
        ("predict --sheet A", "--sheet"),
        ("predict -i a.csv --sheet A", "--sheet"),
        ("predict -i a.csv --positive 1", "--positive"),
        ("predict -i a.csv -f jsonl --keep-formulas", "--keep-formulas"),
        ("predict -i a.csv -o out.pdf", ".xlsx"),
        ("predict -i a.csv -o out.csv -f jsonl", "--format"),
        ("featurize -i a.csv --scale 1-5", "--scale"),
        ("predict Good --keep-formulas", "--keep-formulas"),
        ("featurize Good --encoder x", "--encoder"),
        ("eval a.csv --report out.pdf", ".html"),
        ("eval a.csv --scale 1-5", "--scale"),
        ("eval a.csv --positive pos --scale 1-5", "--scale"),
        ("summarize a.csv --report out.pdf", ".html"),
    ],
)
def test_a_flag_that_would_do_nothing_is_an_error(cli, line, named):
    Path("a.csv").write_text("text,label\nGood,pos\nBad,neg\n")
    result = cli(*line.split())
    assert (result.status, result.out) == (2, "")
    assert named in result.err


def test_wildcards_are_expanded_in_paths_and_never_in_reviews(cli):
    for name in "ba":
        Path(f"{name}.txt").write_text(name)
    assert [r["text"] for r in cli("predict", "-i", "*.txt", "-f", "jsonl").records] == ["a", "b"]
    assert cli("predict", "*").out.endswith("\t*\n")


@pytest.mark.parametrize("from_stdin", [True, False])
def test_a_command_never_feeds_on_its_own_output(command, from_stdin):
    Path("a.txt").write_text("Good\n")
    with open("a.txt") as source, open("a.txt", "a") as target:
        flags = [] if from_stdin else ["-i", "a.txt"]
        done = run(
            [*command, "predict", *flags], stdin=source, stdout=target, stderr=PIPE, timeout=60
        )
    assert (done.returncode, Path("a.txt").read_text()) == (2, "Good\n")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("line", "status"), [("predict Good", 0), ("predict -i nope", 2), ("--nope", 2)]
)
def test_a_failed_write_to_stderr_is_not_status_1(command, line, status):
    with open("/dev/full", "wb") as full:
        assert run([*command, *line.split()], stdout=DEVNULL, stderr=full).returncode == status


def test_a_terminal_with_no_size(capfd, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    tell("word " * 20)
    assert capfd.readouterr().err.count("word") == 20


def test_redirected_output_is_utf8_whatever_the_code_page(command):
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = run([*command, "predict", "-f", "table", "很好"], capture_output=True, env=env)
    assert "很好" in done.stdout.decode()


def test_a_broken_extra_is_not_called_missing(folder, monkeypatch):
    Path("half_installed.py").write_text("import its_missing_part")
    monkeypatch.syspath_prepend(folder)
    with pytest.raises(RevsentError, match=r"installed, but .*its_missing_part"):
        import_extra("half_installed", "excel")
    with pytest.raises(RevsentError, match="needs the excel extra"):
        import_extra("not_installed.part", "excel")


@pytest.mark.parametrize(
    "line", ["predict Good", "featurize Good", "inspect", "eval {}", "summarize {}", "train {}"]
)
def test_every_command_takes_jobs_and_quiet(cli, sample, line):
    arguments = [word.format(sample) for word in line.split()]
    assert cli(*arguments, "--jobs", 2, "--quiet").status == 0
