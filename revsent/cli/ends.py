"""A command's two ends: where its reviews come from, and where its results go."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING, Any

from revsent.cli.shared import Choice, Run, TextSource
from revsent.errors import RevsentError
from revsent.report.escape import visible

if TYPE_CHECKING:
    from revsent.io.read.table import Table

_DATA_ENDINGS = "csv tsv txt json jsonl ndjson gz bz2 xz zip xlsx xls ods parquet".split()
HTML = (".html", ".htm")
_FOR_TABLES = ("text_column", "sheet", "delimiter", "quotes", "header")


def _is_data_file(path: str) -> bool:
    return os.path.isfile(path) and path.lower().rpartition(".")[2] in _DATA_ENDINGS


def sources_of(texts: list[str] | None, inputs: list[str] | None) -> list[str]:
    """The files that will be read, with - for standard input."""
    return inputs or ([] if texts and texts != ["-"] else ["-"])


def open_inputs(
    texts: list[str] | None, inputs: list[str] | None, source: TextSource, run: Run
) -> Iterator["Table"]:
    """Arguments, else the sources of -i, else the lines of standard input."""
    from revsent.io.write.saving import check_standard_output

    if texts and inputs:
        raise RevsentError("Give reviews as arguments or with -i, not both.")
    sources = sources_of(texts, inputs)
    check_standard_output(sources)
    if inputs:
        return source.open(inputs)
    source.refuse(_FOR_TABLES, "is for tables. Name one with -i, or -i - for standard input.")
    if texts and not sources:
        source.refuse(["encoding"], "is for files and pipes, not arguments. Leave it out.")
        return iter([_arguments(texts)])
    from revsent.io.read.sources import open_lines

    if os.isatty(0):
        run.note("Waiting for text: type one review a line, and Ctrl-D to finish.")
    return iter([open_lines(source.encoding)])


def _arguments(texts: list[str]) -> "Table":
    from revsent.io.read.table import lines_table
    from revsent.texts import Texts

    if all(map(_is_data_file, texts)):
        raise RevsentError(
            f"{texts[0]} is a file, and arguments are reviews. To read it, use -i {texts[0]}"
        )
    typed = [os.fsencode(text).decode(errors="replace") for text in texts]  # in any locale
    return lines_table("arguments", Texts.of(typed).batches())


def text_columns(table: "Table", source: TextSource, run: Run, from_file: bool) -> list[int]:
    """Choose the reviews' columns, and say which. An empty file is a fault, unlike a pipe."""
    if not from_file:
        return [0]
    from revsent.io.read.columns import text_columns

    columns = text_columns(table, source.reading.text_columns)
    run.note_columns(table, columns)
    return columns


def write(data: bytes) -> None:
    """To standard output at once, so that a slow stream is answered line by line."""
    if sys.stdout.isatty():
        data = visible(data.decode(), keep="\t\n").encode()
    pending = memoryview(data)
    while pending:  # unbuffered output may take only a part
        pending = pending[sys.stdout.buffer.write(pending) or 0 :]
    sys.stdout.buffer.flush()


def write_json(result: Any) -> None:
    import json

    from revsent.io.write.json_lines import json_bytes

    write(json_bytes(json.dumps(_plain(result), ensure_ascii=False, indent=2) + "\n"))


def _plain(value: Any) -> Any:
    """Data classes and named tuples as objects."""
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def check_report(
    path: str | None, sources: Sequence[str], *choices: Choice, endings: Sequence[str] = HTML
) -> None:
    from revsent.io.write.saving import check_output

    if path is None:
        return
    check_output(path, [*sources, *(choice.path for choice in choices)], "--report")
    if not path.lower().endswith(tuple(endings)):
        usual = " or ".join(ending for ending in endings if ending != ".htm")
        raise RevsentError(f"{path}: give --report a name that ends in {usual}.")


def write_report(path: str, page: str, run: Run) -> None:
    from revsent.io.write.saving import save_atomically

    save_atomically(path, page.encode(errors="replace"))
    run.note(f"report: {path}")
