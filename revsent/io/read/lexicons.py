"""Word lists: the project's own, or a user's."""

import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from revsent.errors import RevsentError, option
from revsent.io.bundled import bundled
from revsent.io.read.plain import read_text

# Words, an emoji, or a face that the tokenizer knows. The rest would match stray punctuation, and
# an affix such as `anti-` would match a whole word.
_USABLE = re.compile(r"(?=.*[^\W\d]{2})(?!-)[\w'’ -]+(?<!-)|[^\x00-\x7f]+|[:;=]-?[()DP/]|<3")
_SCORED = re.compile(r'"?([^\t]+?)"?\s*[\t,;]\s*"?([-+]?\d*\.?\d+(?:[eE][-+]?\d+)?)"?\s*(?:\t.*)?')


def _entries(path: str) -> list[tuple[str, float]]:
    """Each word and its sign: from its score, else from the file's name."""
    name = os.path.basename(path).lower()
    sign = ("pos" in name) - ("neg" in name)
    text = unicodedata.normalize("NFC", read_text(path, None)).replace("−", "-")
    lines = list(enumerate(map(str.strip, text.splitlines()), 1))
    lines = [(n, line) for n, line in lines if line and (line[0] not in "#;" or "\t" in line)]
    entries = []
    for number, line in lines:
        if match := _SCORED.fullmatch(line):
            entries.append((match[1], float(match[2])))
        elif sign:
            entries.append((line, sign))
        elif number != lines[0][0] or len(lines) == 1:  # the first line may be a header
            raise RevsentError(
                f"{path}, line {number}: expected word<TAB>score. A plain list of words needs "
                "positive or negative in its file name."
            )
    return entries


def read_lexicon(paths: Sequence[str]) -> tuple[list[str], list[str]]:
    """The positive and the negative words of these files, or of folders with the two lists."""
    entries = []
    for path in paths or [str(bundled("lexicons"))]:
        inside = (file for file in Path(path).glob("*.txt") if re.match("(?i)pos|neg", file.name))
        for file in sorted(map(str, inside)) if os.path.isdir(path) else [path]:
            entries += [entry for entry in _entries(file) if _USABLE.fullmatch(entry[0])]
    if not entries:
        raise RevsentError(
            f"{paths[0]}: no words found. Give {option('lexicon')} a word<TAB>score file, or a "
            "folder with positive.txt and negative.txt."
        )
    positive = {word for word, score in entries if score > 0}
    return sorted(positive), sorted({word for word, score in entries if score < 0})
