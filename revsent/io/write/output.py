"""`predict`'s output: one row out for each row in, in order."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from json.encoder import encode_basestring
from typing import TYPE_CHECKING

import numpy as np

from revsent.arrays import Ints
from revsent.io.read.table import Rows, Table, joined
from revsent.io.write import writers
from revsent.model import UNKNOWN, UNSURE, Model, Predictions, Rule
from revsent.options import Format
from revsent.texts import Texts, inserted

if TYPE_CHECKING:
    from revsent.analysis.explain import Explainer

REASONS = 5  # terms in the `explanation` column


@dataclass(frozen=True)
class Layout:
    format: str | None  # None for the source's own
    text: bool
    explain: bool
    neutralise: bool


class Output(ABC):
    heading = b""

    def __init__(
        self, model: Model, rule: Rule, table: Table, columns: Sequence[int], layout: Layout
    ) -> None:
        self.model, self.rule, self.layout = model, rule, layout
        self.table, self.columns = table, columns
        self.kept = [index for index in range(table.width) if layout.text or index not in columns]

    def answer(self, rows: Rows) -> bytes:
        """Score a batch and format it. Workers call this side by side."""
        texts = joined(rows, self.columns, self.table.name)
        if not self.layout.explain:
            return self.format(rows, texts, self.model.score(texts, self.rule), None)
        from revsent.analysis.explain import Explainer

        why = Explainer(self.model, texts, self.rule)
        return self.format(rows, texts, why.predictions, why)

    @abstractmethod
    def format(
        self, rows: Rows, texts: Texts, said: Predictions, why: "Explainer | None"
    ) -> bytes: ...


def _reasons(why: "Explainer") -> list[str]:
    return [
        "; ".join(f"{term} ({value:+.2f})" for term, value in parts)
        for parts in why.contributions(REASONS)
    ]


def _appended(pieces: bytes, sizes: Ints, more: list[bytes]) -> tuple[bytes, Ints]:
    lengths = np.fromiter(map(len, more), np.intp)
    woven = inserted(np.frombuffer(pieces, np.uint8), sizes.cumsum(), b"".join(more), lengths)
    return woven, sizes + lengths


def _as_json(contributions: list[tuple[str, float]]) -> str:
    objects = [f'{{"term": {encode_basestring(t)}, "value": {v!r}}}' for t, v in contributions]
    return f"[{', '.join(objects)}]"


class LineOutput(Output):
    """predicted, probability, the explanation if asked for, and the text."""

    def format(self, rows: Rows, texts: Texts, said: Predictions, why: "Explainer | None") -> bytes:
        labels = [writers.escape_breaks(name.encode()) + b"\t" for name in said.answers]
        after = b"\t" if self.layout.text else b"\n"
        pieces, sizes = writers.fixed_width(
            labels, said.codes, said.probability, b"\t" if why else after
        )
        if why:
            pieces, sizes = _appended(
                pieces, sizes, [reason.encode() + after for reason in _reasons(why)]
            )
        if not self.layout.text:
            return pieces
        texts = writers.on_one_line(texts)
        return inserted(texts.array, texts.offsets[:-1], pieces, sizes)


class TableOutput(Output):
    """The same table, with columns added."""

    def __init__(
        self, model: Model, rule: Rule, table: Table, columns: Sequence[int], layout: Layout
    ) -> None:
        super().__init__(model, rule, table, columns, layout)
        delimiter = writers.DELIMITERS.get(layout.format or "", table.delimiter)
        self.writer = writers.TableWriter(table, self.kept, delimiter, layout.neutralise)
        self.heading = self.writer.header(
            ["predicted", "probability", *["explanation"] * layout.explain]
        )
        self.mark = mark = delimiter.encode()
        names = self.writer.quoted([*model.classes, UNKNOWN, UNSURE])
        self.labels = [mark * bool(self.kept) + name + mark for name in names]

    def format(self, rows: Rows, texts: Texts, said: Predictions, why: "Explainer | None") -> bytes:
        pieces, sizes = writers.fixed_width(
            self.labels, said.codes, said.probability, self.mark * bool(why)
        )
        if why:
            pieces, sizes = _appended(pieces, sizes, self.writer.quoted(_reasons(why)))
        return self.writer.write(rows, pieces, sizes)


class JsonOutput(Output):
    def format(self, rows: Rows, texts: Texts, said: Predictions, why: "Explainer | None") -> bytes:
        labels = list(map(encode_basestring, said.answers))
        chances = [list(map(repr, column)) for column in said.probabilities.T.tolist()]
        by_class = writers.json_template(said.classes, "{")
        chance = chances[1] if len(chances) == 2 else map(repr, said.probability.tolist())
        added: dict[str, Iterable[str]] = {
            "predicted": map(labels.__getitem__, said.codes.tolist()),
            "probability": chance,
            "z": map(repr, said.z.tolist()),
            "probabilities": map(by_class.__mod__, zip(*chances, strict=True)),
        }
        if self.layout.text and "text" not in self.table.names:
            added["text"] = map(encode_basestring, texts.strings())
        if why:
            added["bias"] = map(repr, why.bias)
            added["contributions"] = map(_as_json, why.contributions())
        return writers.json_lines(self.table, rows, self.kept, added)


def output_for(
    model: Model, rule: Rule, table: Table, columns: Sequence[int], layout: Layout
) -> Output:
    kind: type[Output] = TableOutput
    if layout.format == Format.JSONL or (table.is_json and not layout.format):
        kind = JsonOutput
    elif table.is_lines and layout.format != Format.CSV:
        kind = LineOutput
    return kind(model, rule, table, columns, layout)
