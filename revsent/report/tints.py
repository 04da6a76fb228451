"""A review cut into pieces by how strongly each moved its score, for any view to colour."""

import re
from collections.abc import Iterator

from revsent.analysis.explain import Explanation

FAINT, STRONG = 0.15, 0.5  # as shares of the review's strongest word
_GAPS = re.compile(r"(?:\s|<br ?/?>)+")


def tinted(why: Explanation, most: int) -> Iterator[tuple[str, int]]:
    """Pieces of the first `most` characters, each with a level from -2 to 2."""
    strongest, done = max((abs(word.value) for word in why.words), default=0) or 1, 0
    for start, end, value in why.words:
        if end > most:
            break
        share = abs(value) / strongest
        if share >= FAINT and start >= done:
            yield _GAPS.sub(" ", why.text[done:start]), 0
            yield why.text[start:end], (2 if share >= STRONG else 1) * (1 if value > 0 else -1)
            done = end
    whole = len(why.text) <= most
    last = (
        len(why.text) if whole else max((w.end for w in why.words if w.end <= most), default=most)
    )
    yield _GAPS.sub(" ", why.text[done:last]) + "…" * (not whole), 0
