"""From a column of texts and a column of labels to Reviews."""

from collections import Counter

import numpy as np

from revsent.arrays import Ints
from revsent.classes import POLARITIES, stars_of
from revsent.errors import RevsentError, listed, option, quoted
from revsent.io.labels import is_missing, rating_of
from revsent.io.labels.rules import Rules, Skip, Verdicts
from revsent.options import MAX_CLASSES, Labelling
from revsent.reviews import Places, Reviews, Skipped
from revsent.texts import Texts, tidy

_TOTALS = {"total", "totals", "grand total", "sum", "average", "mean", "count"}
_NO_TEXT = Skip("no text")
Names = tuple[str, ...]


def _ordered(names: set[str]) -> Names:
    numeric = stars_of(tuple(names)) is not None
    return tuple(sorted(names, key=float) if numeric else sorted(names))


def _ends_in_totals(texts: Texts) -> bool:
    """A spreadsheet's last row may add up the others."""
    return len(texts) > 3 and tidy(texts[len(texts) - 1][:20]).rstrip(":") in _TOTALS


class _Labels:
    """A column of labels, as a code for each row into the few distinct ones."""

    def __init__(self, texts: Texts, labels: list[str], places: Places) -> None:
        self.written = list(dict.fromkeys(labels))
        self.tidied = list(map(tidy, self.written))
        numbers = {label: number for number, label in enumerate(self.written)}
        self.codes: Ints = np.fromiter(map(numbers.__getitem__, labels), np.intp, len(labels))
        self.has_text = ~texts.blank()
        self.total = tidy(labels[-1]) if _ends_in_totals(texts) else None
        self._places = places

        self.counts: Counter[str] = Counter()  # of the rows that have text
        self.spellings: dict[str, str] = {}
        uses = np.bincount(self.codes[self.has_text], minlength=len(self.written)).tolist()
        for label, raw, count in sorted(zip(self.tidied, self.written, uses, strict=True)):
            self.counts[label] += count
            if count:
                self.spellings[label] = raw.strip()

    def place_of(self, label: str) -> str:
        has_label = np.array([other == label for other in self.tidied])[self.codes]
        return self._places[int((has_label & self.has_text).argmax())]

    def _why_no_label(self, label: str, column: str) -> Skip | None:
        count = self.counts[label]
        if not count or is_missing(label):
            return Skip("no label")
        if label == tidy(column) and count < len(self.codes) / 10:
            return Skip("repeated header")
        if label == self.total and count == 1 and rating_of(label):
            return Skip("totals")
        return None

    def verdicts(self, column: str, labelling: Labelling, wanted: Names | None) -> Verdicts:
        """A class for each tidy label, or the reason that its rows are skipped."""
        reasons = {label: self._why_no_label(label, column) for label in self.counts}
        verdicts: Verdicts = {label: skip for label, skip in reasons.items() if skip}
        counts = {label: count for label, count in self.counts.items() if label not in verdicts}
        if counts:
            verdicts |= Rules(counts, self.place_of, column, labelling, wanted).classify()
        for label in counts:  # a label that is its own class keeps its case
            if verdicts[label] == label and label not in (*POLARITIES, *(wanted or ())):
                verdicts[label] = self.spellings[label]
        return verdicts

    def require_classes(self, mapping: dict[str, str], classes: Names, column: str) -> None:
        if len(classes) > MAX_CLASSES:
            raise RevsentError(
                f"{self._places.source}: {len(classes):,} different labels, and the limit is "
                f"{MAX_CLASSES} classes. Is {quoted(column or 'labels')} the wrong column? "
                f"Pass {option('label_column')}."
            )
        for label, name in mapping.items():
            if name not in classes:
                raise RevsentError(
                    f"{self.place_of(label)}: label {quoted(self.spellings[label])} is not one of "
                    f"the model's classes ({listed(classes)}). Correct it, choose another "
                    f"{option('label_column')}, or name the ones to use with {option('positive')} "
                    f"and {option('negative')}."
                )


def _skipped(outcomes: list[str | Skip], by_row: Ints, places: Places) -> list[Skipped]:
    skipped = []
    for number, outcome in enumerate(outcomes):
        rows = (by_row == number).nonzero()[0]
        if isinstance(outcome, Skip) and len(rows):
            skipped.append(Skipped(outcome.reason, len(rows), [places[row] for row in rows[:3]]))
    return skipped


def label_reviews(
    texts: Texts,
    labels: list[str],
    places: Places,
    labelling: Labelling,
    column: str = "",
    wanted: Names | None = None,
) -> Reviews:
    """Give each text its class, and count those that have none. `wanted` are a model's classes."""
    coded = _Labels(texts, labels, places)
    verdicts = coded.verdicts(column, labelling, wanted)
    mapping = {label: name for label, name in verdicts.items() if isinstance(name, str)}
    classes = wanted or _ordered(set(mapping.values()))
    coded.require_classes(mapping, classes, column)

    outcomes = list(dict.fromkeys([*classes, _NO_TEXT, *verdicts.values()]))
    by_label = np.array([outcomes.index(verdicts[label]) for label in coded.tidied], np.intp)
    by_row = np.where(coded.has_text, by_label[coded.codes], outcomes.index(_NO_TEXT))
    skipped = _skipped(outcomes, by_row, places)
    kept = by_row < len(classes)
    if not kept.any():
        reasons = ", ".join(f"{skip.count:,} with {skip.reason}" for skip in skipped)
        raise RevsentError(
            f"{places.source}: no review has both text and a class ({reasons or 'no rows'})."
        )
    return Reviews(texts.select(kept), by_row[kept], classes, places.select(kept), mapping, skipped)


def merge(parts: list[Reviews]) -> Reviews:
    """Reviews that were labelled in different ways, as one set."""
    if len(parts) == 1:
        return parts[0]
    classes = parts[0].classes
    if any(part.classes != classes for part in parts):
        classes = _ordered({name for part in parts for name in part.classes})
        if not set(classes) <= set(POLARITIES):
            raise RevsentError(
                f"{parts[0].places.source} and {parts[1].places.source} are labelled in different "
                f"ways ({listed(classes)}). Use one kind of label in both."
            )
    labels = []
    for part in parts:
        renumbered = np.array([classes.index(name) for name in part.classes])
        labels.append(renumbered[part.labels])
    sources = np.concatenate([part.places.sources for part in parts])
    rows = np.concatenate([part.places.rows for part in parts])
    return Reviews(
        Texts.concatenate([part.texts for part in parts]),
        np.concatenate(labels),
        classes,
        Places(parts[0].places.names, sources, rows),
        {label: name for part in parts for label, name in part.mapping.items()},
        [skip for part in parts for skip in part.skipped],
    )
