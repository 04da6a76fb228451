"""What a column's name says about its content. The rules look at words, never at vendors."""

import re

_TEXT = set(
    "text txt review body content comment feedback tweet sentence message phrase verbatim opinion "
    "testimonial texte texto avis commentaire comentario kommentar rezension".split()
)
_VAGUE_TEXT = set("description response answer note post document".split())
_TITLE = set("title headline summary subject".split())
_NOT_THE_REVIEW = _TITLE | set(
    "reply developer owner name author id url link date time timestamp created language type "
    "count location address label sentiment".split()
)
_LABEL = set("label sentiment polarity class target".split())
_VAGUE_LABEL = set("category topic y tag emotion intent spam".split())
_RATING = set(
    "rating rate star score overall grade satisfied satisfaction bewertung sterne note".split()
)
_RECOMMENDS = set("recommend recommended recommendation voted liked thumb positive".split())
_NOT_THE_LABEL = set(
    "confidence probability prob predicted prediction average avg mean count total number num "
    "helpful helpfulness useful vote date time reason".split()
)
_FILLERS = set("my your the full of review reviewer customer user given 5 10 out".split())


def words_of(name: str) -> list[str]:
    """`reviewText`, `Review Text` and `reviews.text` all give review, text."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z])(?=\d)", " ", name).casefold()
    spaced = re.sub(r"\b(review|star)(?=text|body|content|rating|score|title)", r"\1 ", spaced)
    return [re.sub(r"(?<=[^s]{2})s$", "", word) for word in re.findall(r"[^\W_]+", spaced)]


def is_text_name(name: str) -> bool:
    words = set(words_of(name))
    return len(name) < 40 and bool(words & _TEXT) and words <= _TEXT | _FILLERS


def is_column_name(name: str) -> bool:
    """Whether this is surely a header's cell and not a value."""
    words = set(words_of(name))
    known = _TEXT | _LABEL | _RATING | {"id", "date", "title", "category"}
    return bool(words & known) and words <= known | _FILLERS - {"5", "10"} and "star" not in words


def text_rank(name: str) -> int | None:
    """How surely the name marks the review: 0 is best. None if it marks something else."""
    words = words_of(name)
    if is_text_name(name):
        return 0
    if len(words) <= 4 and _NOT_THE_REVIEW.intersection(words):
        return None
    if words and len(words) <= 4 and words[-1] in _TEXT and "response" not in words:
        return 1
    return 2 if len(words) == 1 and words[0] in _VAGUE_TEXT else 3


def is_title_name(name: str) -> bool:
    return bool(_TITLE.intersection(words_of(name)))


def is_label_name(name: str) -> bool:
    """Whether the name marks a label whatever the column holds, as `Travel class` does not."""
    words = set(words_of(name)) - _FILLERS
    return words <= _LABEL and bool(words - {"class", "target"})


def label_rank(name: str) -> tuple[int, int] | None:
    """0 for a label, 1 for a rating, 2 for a recommendation and 3 for a vaguer name. Within a
    rank, 0 is overall, 1 is bare and 2 is qualified, as in `room rating`."""
    words = set(words_of(re.sub(r"(?i)(?<=rating).?value$", "", name)))
    if words & _NOT_THE_LABEL and len(words) <= 4:
        return None
    for rank, kind in enumerate((_LABEL, _RATING, _RECOMMENDS, _VAGUE_LABEL)):
        if words & kind:
            return rank, 0 if "overall" in words else 1 if words <= kind | _FILLERS else 2
    return 4, 0
