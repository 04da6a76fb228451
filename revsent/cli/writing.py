"""Where a command's results go: standard output, or a report."""

import sys
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from revsent.cli.shared import Choice, Run
from revsent.errors import RevsentError
from revsent.report.escape import visible

HTML = (".html", ".htm")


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
    path: str | None, sources: Sequence[str], choice: Choice, endings: Sequence[str] = HTML
) -> None:
    from revsent.io.write.saving import check_output

    if path is None:
        return
    check_output(path, [*sources, choice.path], "--report")
    if not path.lower().endswith(tuple(endings)):
        usual = " or ".join(ending for ending in endings if ending != ".htm")
        raise RevsentError(f"{path}: give --report a name that ends in {usual}.")


def write_report(path: str, page: str, run: Run) -> None:
    from revsent.io.write.saving import save_atomically

    save_atomically(path, page.encode(errors="replace"))
    run.note(f"report: {path}")
