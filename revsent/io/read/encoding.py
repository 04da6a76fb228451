"""From blocks of bytes in any encoding to blocks of UTF-8."""

import codecs
import re
from itertools import chain, islice

from revsent.errors import RevsentError, option
from revsent.io.read.streams import Blocks, count_lines

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
BYTE_ORDER_MARKS = (codecs.BOM_UTF8, *_WIDE_MARKS)
SAMPLED_LINES = 1000
MIN_CONFIDENCE = 0.001  # chardet's figure is small even when it is right, but not this small
_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])
_LATIN = "cp1250 cp1252 cp1254 iso8859-1 iso8859-2 mac-roman utf-16 utf-32".split()
_OTHERS = """cp1251 cp1253 cp1255 cp1256 cp874 koi8-r gb18030 big5hkscs cp932 euc_jis_2004
    cp949""".split()


def _as_browsers_do(error: UnicodeError) -> tuple[str, int]:
    """Windows code pages leave a few bytes under 0xA0 undefined. Each stands for a control."""
    if isinstance(error, UnicodeDecodeError) and error.encoding == "charmap":
        byte = error.object[error.start]
        if byte < 0xA0:
            return chr(byte), error.start + 1
    raise error


codecs.register_error("revsent.controls", _as_browsers_do)


def refuse_binary(name: str, head: bytes) -> None:
    head = head[:4096]
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if b"\0" in head and controls > len(head) / 20 and not head.startswith(_WIDE_MARKS):
        raise RevsentError(
            f"{name}: this is a binary file, not reviews. Export them as CSV or JSON. "
            f"(For UTF-16 with no byte-order mark, pass {option('encoding', 'utf-16-le')}.)"
        )


def _is_utf8(line: bytes) -> bool:
    """The last line of a block may stop in the middle of a character."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(line)
    except UnicodeDecodeError:
        return False
    return True


def _detect(data: bytes) -> str:
    """Lines are hardly ever UTF-8 by chance. If many are, the others are damaged, and must fail."""
    sample = data
    if not data.startswith(_WIDE_MARKS):
        beyond_ascii = (line for line in data.splitlines(keepends=True) if not line.isascii())
        lines = list(islice(beyond_ascii, SAMPLED_LINES))
        if 4 * sum(map(_is_utf8, lines)) >= len(lines) or data.startswith(codecs.BOM_UTF8):
            return "utf-8"
        start = data[: data.rfind(b"\n", 0, 2000) + 1]  # whose plain lines show the language
        sample = b"".join([start, *lines])
    import chardet

    # Other scripts come in runs of such bytes. Alone among Latin letters, one is an accent.
    in_use = _LATIN + _OTHERS if re.search(rb"[\x80-\xff]{2}", sample) else _LATIN
    found = chardet.detect(sample, prefer_superset=True, include_encodings=in_use)
    encoding = found["encoding"]
    if not encoding or found["confidence"] < MIN_CONFIDENCE:
        return "utf-8"  # which fails at the line, and asks for the encoding
    return "Windows-1252" if encoding == "ISO-8859-1" else encoding  # as browsers take it


_PIECE_BYTES = 16 << 10  # one wide character slows the decoding of all that is decoded with it


def _recode(name: str, blocks: Blocks, encoding: str, line: int) -> Blocks:
    """`line` is the number of the first."""
    try:
        "".encode(encoding)  # refuses codecs that are not for text
    except (LookupError, ValueError):
        raise RevsentError(
            f"{option('encoding', encoding)} is unknown. Try utf-8 or cp1252."
        ) from None
    decoder = codecs.getincrementaldecoder(encoding)("revsent.controls")
    is_utf8 = codecs.lookup(encoding).name == "utf-8"
    for block in chain(blocks, [b""]):
        start, pieces = 0, []
        try:
            for start in range(0, len(block) or 1, _PIECE_BYTES):
                piece = block[start : start + _PIECE_BYTES]
                pieces.append(decoder.decode(piece, final=not block))
            data = block if is_utf8 else "".join(pieces).encode()
        except UnicodeError as error:
            good = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            bad_line = line + count_lines(block[:start] + good)
            raise RevsentError(
                f"{name}, line {bad_line:,}: this is not valid {encoding}. Correct "
                f"it, or pass {option('encoding')} with the file's own, such as cp1252 or gbk."
            ) from None
        line += count_lines(data)
        yield data


def _recode_detected(name: str, blocks: Blocks, notes: list[str]) -> Blocks:
    """ASCII reads the same in any encoding, so the choice waits for the first byte beyond it."""
    line = 1
    for block in blocks:
        if block.isascii():
            line += count_lines(block)
            yield block
            continue
        following = b"" if block.endswith(b"\n") else next(blocks, b"")
        encoding = _detect(block + (following or b"\n"))
        if encoding != "utf-8":
            notes.append(f"read as {encoding}")
        yield from _recode(name, chain(filter(None, [block, following]), blocks), encoding, line)


def decode(name: str, blocks: Blocks, encoding: str | None, notes: list[str]) -> Blocks:
    """UTF-8 with no byte-order mark. An encoding that had to be detected is added to `notes`."""
    if encoding:
        recoded = _recode(name, blocks, encoding, 1)
    else:
        recoded = _recode_detected(name, blocks, notes)
    first = next(recoded, b"").removeprefix(codecs.BOM_UTF8)
    return filter(None, chain([first], recoded))
