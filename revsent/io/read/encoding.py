"""From blocks of bytes in any encoding to blocks of UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from revsent.errors import RevsentError
from revsent.io.read.streams import MAX_ROW_BYTES, Stream, count_lines

PIECE_BYTES = 16 << 10  # one wide character slows the decoding of a whole piece
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])


def refuse_binary(stream: Stream) -> None:
    head = stream.head[:4096]
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if b"\0" in head and controls > len(head) / 20 and not head.startswith(_WIDE_MARKS):
        raise RevsentError(
            f"{stream.name}: this is a binary file, not reviews. Export them as CSV or JSON. "
            "(For UTF-16 with no byte-order mark, pass --encoding utf-16-le.)"
        )


def _sample(data: bytes) -> slice:
    """The first line that is not ASCII. The others say nothing of the encoding, and a mixed file
    must fail at the line that differs."""
    if data.startswith(_WIDE_MARKS):
        return slice(4)
    first = int((np.frombuffer(data, np.uint8) >= 0x80).argmax())
    line = re.compile(rb"[^\n]{0,2000}[^\0-\x7f]*").match(data, first)
    return slice(max(data.rfind(b"\n", 0, first) + 1, first - 2000), line and line.end())


def _guess_encoding(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    fits = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=99, preemptive_behaviour=False)
    # Bytes are hardly ever valid UTF-8 by chance, however odd the text. Others must look right.
    likely = [fit.encoding for fit in fits if fit.encoding == "utf_8" or fit.chaos < 0.2]
    return min(likely or ["utf_8"], key=_ENCODINGS.index)


class _Recoder:
    """Strict, and it counts lines so as to say where it fails."""

    def __init__(self, name: str, encoding: str, line: int) -> None:
        try:
            "".encode(encoding)  # refuses codecs that are not for text
        except LookupError:
            raise RevsentError(f"--encoding {encoding} is unknown. Try utf-8 or cp1252.") from None
        self.name, self.line, self.encoding = name, line, codecs.lookup(encoding).name
        self._decoder = codecs.getincrementaldecoder(encoding)()

    def __call__(self, data: bytes) -> bytes:
        """No data marks the end."""
        pieces = []
        for start in range(0, len(data) or 1, PIECE_BYTES):
            try:
                text = self._decoder.decode(data[start : start + PIECE_BYTES], final=not data)
                if self.encoding != "utf-8":
                    pieces.append(text.encode())
            except UnicodeError as error:
                good = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
                raise RevsentError(
                    f"{self.name}, line {self.line + count_lines(data[:start] + good):,}: this is "
                    f"not valid {self.encoding}. Pass --encoding with the file's encoding, such as "
                    "cp1252, cp1251 or gbk."
                ) from None
        data = b"".join(pieces) if pieces else data
        self.line += count_lines(data)
        return data


def decode(name: str, blocks: Iterable[bytes], encoding: str | None) -> Iterator[bytes]:
    """With no encoding, it is guessed at the first byte beyond ASCII."""
    recode, held, fresh = _Recoder(name, encoding or "utf-8", 1), b"", True
    for block in chain(filter(None, blocks), [b""]):
        data, held = held + block, b""
        if encoding is None and not data.isascii():
            sample = _sample(data)
            if block and sample.stop == len(data) <= MAX_ROW_BYTES:
                held = data  # it may end in the middle of a character
                continue
            recode = _Recoder(name, encoding := _guess_encoding(data[sample]), recode.line)
        if data := recode(data) + (b"" if block else recode(b"")):
            yield data.removeprefix(codecs.BOM_UTF8) if fresh else data
            fresh = False
