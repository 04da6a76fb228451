"""A stream of JSON values: those in one array, or one after another."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import Any, NamedTuple

from revsent.errors import RevsentError
from revsent.io.read.streams import MAX_ROW_BYTES, Blocks, too_long
from revsent.options import MAX_DOCUMENT_BYTES, MAX_JSON_DEPTH

STARTS_JSON = re.compile(
    rb"""\s*(?:
        \{\s*["}]                                    # an object
      | \[\s*(?:                                     # an array of
            \{\s*["}]                                # objects,
          | \[\s*(?:[\[{"]|(?:[-\d.]+|true|false|null)\s*,)  # arrays,
          | "[^\n]*"\s*[,\]]                         # strings,
          | \]\s*$                                   # or nothing
        )
    )""",
    re.VERBOSE,
)
_NEXT_VALUE = re.compile(r"[^\s,]")
_ALL_BUT_BRACKETS = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[^"\[\]{}]+')
_DECODER = json.JSONDecoder(strict=False)


class Batch(NamedTuple):
    values: list[Any]
    written: list[str]  # each as the source has it, or "" if it was made here


def _too_deep(name: str) -> RevsentError:
    return RevsentError(f"{name}: the JSON nests deeper than the limit of {MAX_JSON_DEPTH} levels.")


def _is_too_deep(text: str) -> bool:
    if text.count("{") + text.count("[") <= MAX_JSON_DEPTH:
        return False
    steps = (1 if bracket in "[{" else -1 for bracket in _ALL_BUT_BRACKETS.sub("", text))
    return max(accumulate(steps), default=0) > MAX_JSON_DEPTH


class _Scanner:
    """`json` reads whole values only, so the text after the last one is held for the next block."""

    def __init__(self, name: str, in_array: bool) -> None:
        self.name = name
        self.text = ""
        self.line = 1  # of the start of the text
        self.awaited = "[]" if in_array else ""  # the brackets still to come

    def take(self, is_last: bool) -> Batch:
        batch, text, position = Batch([], []), self.text, 0
        while match := _NEXT_VALUE.search(text, position):
            start = match.start()
            if self.awaited.startswith(match[0]):
                self.awaited, position = self.awaited[1:], start + 1
                continue
            try:
                value, position = _DECODER.raw_decode(text, start)
            except RecursionError:
                raise _too_deep(self.name) from None
            except ValueError as error:
                self._refuse_unless_cut(error, start, is_last)
                break
            written = text[start:position]
            if _is_too_deep(written):
                raise _too_deep(self.name)
            batch.values.append(value)
            batch.written.append(written)
        self.line += text.count("\n", 0, position)
        self.text = text[position:]
        return batch

    def _refuse_unless_cut(self, error: ValueError, start: int, is_last: bool) -> None:
        position = getattr(error, "pos", start)
        is_cut = "Unterminated" in str(error) or "\n" not in self.text[position:].rstrip()
        if is_last or not is_cut:
            line = self.line + self.text.rstrip().count("\n", 0, position)
            reason = getattr(error, "msg", "a number is too long")
            raise RevsentError(
                f"{self.name}, line {line:,}: this is not valid JSON ({reason}). "
                "Correct it, or export it again."
            )


def json_values(name: str, blocks: Blocks, in_array: bool) -> Iterator[Batch]:
    """A block at a time. No batch is empty."""
    scanner = _Scanner(name, in_array)
    limit = MAX_ROW_BYTES if in_array else MAX_DOCUMENT_BYTES
    wanted = 0
    for more in chain(codecs.iterdecode(blocks, "utf-8"), [""]):
        scanner.text += more
        if more and len(scanner.text) < wanted:
            continue
        batch = scanner.take(is_last=not more)
        if batch.values:
            limit = MAX_ROW_BYTES
            yield batch
        held = len(scanner.text)
        if held > limit:
            raise too_long(f"{name}, line {scanner.line:,}")
        wanted = 2 * held if held > 1 << 16 else 0  # so that a long value is not tried too often
    if scanner.awaited:
        raise RevsentError(f"{name}: the JSON array is never closed, so the file was cut short.")
