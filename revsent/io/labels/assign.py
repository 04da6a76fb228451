"""From a column of texts and a column of labels to Reviews."""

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


def _ordered(names: set[str]) -> tuple[str, ...]:
    numeric = stars_of(tuple(names)) is not None
    return tuple(sorted(names, key=float) if numeric else sorted(names))


def _ends_in_totals(texts: Texts) -> bool:
    """A spreadsheet's last row may add up the others."""
    return len(texts) > 3 and tidy(texts[len(texts) - 1][:20]).rstrip(":") in _TOTALS


def label_reviews(
    texts: Texts,
    labels: list[str],
    places: Places,
    labelling: Labelling,
    column: str = "",
    wanted: tuple[str, ...] | None = None,
) -> Reviews:
    """Give each text its class, and count those that have none. `wanted` are a model's classes."""
    written = list(dict.fromkeys(labels))
    numbers = {label: number for number, label in enumerate(written)}
    codes: Ints = np.fromiter(map(numbers.__getitem__, labels), np.intp, len(labels))
    tidied = list(map(tidy, written))
    blank = texts.blank()
    uses = np.bincount(codes[~blank], minlength=len(written))

    counts: dict[str, int] = {}
    spelling: dict[str, str] = {}
    verdicts: Verdicts = {}
    for label, raw, count in sorted(zip(tidied, written, uses.tolist(), strict=True)):
        if not count or is_missing(label):
            verdicts.setdefault(label, Skip("no label"))
        elif label == tidy(column) and count < len(labels) / 10:
            verdicts[label] = Skip("repeated header")
        elif count == 1 and raw == labels[-1] and rating_of(label) and _ends_in_totals(texts):
            verdicts[label] = Skip("totals")
        else:
            counts[label] = counts.get(label, 0) + count
            spelling[label] = raw.strip()

    def place_of(label: str) -> str:
        has_label = np.array([other == label for other in tidied])[codes]
        return places[int((has_label & ~blank).argmax())]

    if counts:
        verdicts |= Rules(counts, place_of, column, labelling, wanted).classify()
    for label, written_as in spelling.items():  # a label that is its own class keeps its case
        if verdicts[label] == label and label not in (*POLARITIES, *(wanted or ())):
            verdicts[label] = written_as
    mapping = {label: name for label, name in verdicts.items() if isinstance(name, str)}
    classes = wanted or _ordered(set(mapping.values()))
    if len(classes) > MAX_CLASSES:
        raise RevsentError(
            f"{places.source}: {len(classes):,} different labels, and the limit is {MAX_CLASSES} "
            f"classes. Is {quoted(column or 'labels')} the wrong column? "
            f"Pass {option('label_column')}."
        )
    for label, name in mapping.items():
        if name not in classes:
            raise RevsentError(
                f"{place_of(label)}: label {quoted(spelling[label])} is not one of the model's "
                f"classes ({listed(classes)}). Correct it, choose another "
                f"{option('label_column')}, or name the ones to use with {option('positive')} "
                f"and {option('negative')}."
            )

    outcomes = list(dict.fromkeys([*classes, Skip("no text"), *verdicts.values()]))
    outcome = np.array([outcomes.index(verdicts[label]) for label in tidied], np.intp)[codes]
    outcome[blank] = len(classes)
    skipped = []
    for number, skip in enumerate(outcomes):
        rows = (outcome == number).nonzero()[0]
        if isinstance(skip, Skip) and len(rows):
            skipped.append(Skipped(skip.reason, len(rows), [places[row] for row in rows[:3]]))
    kept = outcome < len(classes)
    if not kept.any():
        reasons = ", ".join(f"{skip.count:,} with {skip.reason}" for skip in skipped)
        raise RevsentError(
            f"{places.source}: no review has both text and a class ({reasons or 'no rows'})."
        )
    return Reviews(
        texts.select(kept), outcome[kept], classes, places.select(kept), mapping, skipped
    )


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
    places = [part.places for part in parts]
    return Reviews(
        Texts.concatenate([part.texts for part in parts]),
        np.concatenate(
            [np.array([classes.index(n) for n in part.classes])[part.labels] for part in parts]
        ),
        classes,
        Places(
            places[0].names,
            np.hstack([p.sources for p in places]),
            np.hstack([p.rows for p in places]),
        ),
        {label: name for part in parts for label, name in part.mapping.items()},
        [skip for part in parts for skip in part.skipped],
    )
