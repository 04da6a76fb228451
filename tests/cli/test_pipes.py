"""The command as a real process."""

import os
import signal
import sys
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, run

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="POSIX pipes and signals")


@pytest.fixture
def many(reviews):
    Path("many.txt").write_text("\n".join(reviews[0] * 200) + "\n", "utf-8")
    return "many.txt"


def test_each_line_is_answered_as_it_arrives_and_ctrl_c_is_quiet(command):
    with Popen(
        [*command, "predict", "-q"], stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0
    ) as process:
        for text, label in [(b"Great", b"positive"), (b"Awful", b"negative")] * 3:
            process.stdin.write(text + b"\n")
            assert process.stdout.readline().startswith(label)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert process.stderr.read().strip() == b""


def test_a_closed_pipe_ends_it_quietly(command, many):
    with Popen([*command, "predict", "-q", "-i", many], stdout=PIPE, stderr=PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (-signal.SIGPIPE, b"")


def test_results_do_not_depend_on_the_number_of_workers(command, many, builtin, reviews):
    outputs = {
        run([*command, "predict", "-i", many, "-j", jobs], capture_output=True).stdout
        for jobs in "123"
    }
    said = builtin.predict(reviews[0])
    lines = map("{}\t{:.4f}\t{}\n".format, said.labels, said.probability, reviews[0])
    assert outputs == {"".join(lines).encode() * 200}


def test_the_c_locale(command, sample):
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run([*command, "predict", "Très bien 👍"], capture_output=True, env=plain)
    assert done.stdout.decode().endswith("\tTrès bien 👍\n")
    assert b"Accuracy" in run([*command, "eval", sample], capture_output=True, env=plain).stdout


@pytest.mark.parametrize("colour", [True, False])
def test_a_terminal_is_told_of_the_wait_and_gets_a_table(command, colour):
    import pty

    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm"} | ({} if colour else {"NO_COLOR": "1"})
    with Popen([*command, "predict"], stdin=theirs, stdout=theirs, stderr=theirs, env=env):
        os.write(ours, b"Great movie\n\x04")
    os.set_blocking(ours, False)
    screen = os.read(ours, 4096)
    assert b"Waiting for text" in screen and b"probability" in screen
    assert (b"\x1b[32m" in screen) == colour


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk(command):
    with open("/dev/full", "wb") as full:
        done = run([*command, "predict", "-q", "Great"], stdout=full, stderr=PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


@pytest.mark.parametrize(("typed", "offered"), [("pre", "predict"), ("train --bal", "--balance")])
def test_completion(command, typed, offered):
    asked = {"_REVSENT_COMPLETE": "complete_bash", "COMP_WORDS": f"revsent {typed}"}
    env = os.environ | asked | {"COMP_CWORD": str(len(typed.split()))}
    assert run(command, stdin=DEVNULL, capture_output=True, text=True, env=env).stdout.split() == [
        offered
    ]
