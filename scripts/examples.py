"""The model-written text and word lists in examples/, a file a language.

A file has [sections]. Items are parted by "; ", and `clean{|er}` stands for `clean` and `cleaner`.
Slurs are written backwards, so that nobody has to read them, with * for any ending.
"""

import re
from functools import cache
from itertools import product
from pathlib import Path

FOLDER = Path(__file__).with_name("examples")


def _expanded(item: str) -> list[str]:
    choices = [part.split("|") for part in re.split(r"[{}]", item)]
    return [" ".join("".join(parts).split()) for parts in product(*choices)]


@cache
def examples(language: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    for line in (FOLDER / f"{language}.txt").read_text("utf-8").splitlines():
        if heading := re.fullmatch(r"\[(.+)\]", line):
            items = sections.setdefault(heading[1], [])
        elif line and not line.startswith("# "):
            items += [text for item in line.split("; ") for text in _expanded(item) if text]
    sections["slurs"] = [word[::-1] for word in sections.get("slurs", [])]
    return sections


def listed(name: str) -> list[list[str]]:
    """The words on each line of one of the lists beside this script."""
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]
