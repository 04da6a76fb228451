"""Labelled reviews, with the rows that they came from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from revsent.arrays import Bools, Ints
from revsent.texts import Texts


@dataclass(frozen=True)
class Places:
    """Where each review came from, for messages."""

    names: Sequence[str]
    sources: Ints  # an index into names
    rows: Ints  # counted from 1, without the header

    def __getitem__(self, review: int) -> str:
        return f"{self.names[self.sources[review]]}, row {self.rows[review]}"

    @property
    def source(self) -> str:
        """The name of the first review's source."""
        return self.names[self.sources[0] if len(self.sources) else 0]

    def select(self, wanted: Bools) -> Places:
        return Places(self.names, self.sources[wanted], self.rows[wanted])


@dataclass(frozen=True)
class Skipped:
    """Rows left out for one reason."""

    reason: str
    count: int
    first: list[str]  # where the first few are


@dataclass(frozen=True)
class Reviews:
    """Labelled texts: `labels` indexes `classes`."""

    texts: Texts
    labels: Ints
    classes: tuple[str, ...]
    places: Places
    mapping: dict[str, str] = field(default_factory=dict)  # a label as written → its class
    skipped: list[Skipped] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.labels)
