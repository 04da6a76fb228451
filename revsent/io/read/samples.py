"""What a column holds, judged from a sample of its first rows."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

from revsent.io.labels import POLARITY_WORDS, is_label_value, is_missing, rating_of
from revsent.io.read.table import Rows, Table
from revsent.options import MAX_CLASSES
from revsent.text.unicode import UNSPACED
from revsent.texts import tidy

SAMPLED_ROWS = 200
MOSTLY = 0.7  # which allows for a slip or two
_ANSWERS = {"yes", "no", "y", "n", "true", "false"}
_STRUCTURE = re.compile(r"""[\[{] ?[\[{"']""")  # a list or an object, written in a cell


def _count_words(value: str) -> float:
    """A character of a script without spaces is half a word."""
    if is_label_value(value) or "://" in value[:8] or _STRUCTURE.match(value):
        return 0
    spaced = sum(not word[0].isdigit() for word in value.split())
    return spaced + len(re.findall(UNSPACED, value)) / 2


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    name: str
    wording: str  # the name, or a survey's question
    rows: Rows

    @cached_property
    def cells(self) -> list[str]:
        """Tidied, with missing values empty."""
        texts = self.rows.column(self.index)
        step = math.ceil(len(texts) / SAMPLED_ROWS)
        cells = (tidy(texts[row][:120]) for row in range(0, len(texts), step))
        return ["" if is_missing(cell) else cell for cell in cells]

    @cached_property
    def values(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def numbers(self) -> list[float]:
        return [rating.number for rating in map(rating_of, self.values) if rating]

    @cached_property
    def words(self) -> float:
        """The mean, for a value."""
        return sum(map(_count_words, self.values)) / max(len(self.values), 1)

    @property
    def bulk(self) -> float:
        """How much text it holds. Empty cells count against it, but not in full."""
        return self.words * math.sqrt(len(self.values))

    @property
    def is_prose(self) -> bool:
        return self.words >= 2.5 and len(set(self.values)) > min(len(self.values) / 3, 8)

    @property
    def is_stock(self) -> bool:
        """Whether it holds a few short phrases, over and over."""
        return self.words < 2.5 and len(set(self.values)) < len(self.values) / 4

    @property
    def is_rated(self) -> bool:
        """Whether it holds polarity words or ratings."""
        return sum(map(is_label_value, self.values)) > MOSTLY * len(self.values)

    @property
    def is_polarity(self) -> bool:
        return sum(value in POLARITY_WORDS for value in self.values) > MOSTLY * len(self.values)

    @property
    def is_answers(self) -> bool:
        """Whether it holds yes or no, which could be to any question."""
        return not _ANSWERS.isdisjoint(self.values)

    @property
    def is_categories(self) -> bool:
        most = min(MAX_CLASSES, max(len(self.values) / 2, 5))
        return 0 < len(set(self.values)) <= most and not self.is_prose


def columns_of(table: Table) -> list[Column]:
    rows = table.require_rows()
    pairs = zip(table.names, table.wordings, strict=True)
    return [Column(index, name, wording, rows) for index, (name, wording) in enumerate(pairs)]
