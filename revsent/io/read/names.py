"""What a column's name says about its content. The rules look at words, never at vendors."""

import re
from enum import IntEnum, auto
from functools import lru_cache

_TEXT = set(
    """text txt review body content comment feedback tweet sentence message phrase verbatim opinion
    testimonial texte texto testo tekst teks metin commentaire comentario comentário commento
    kommentar komentarz komentar rezension meinung reseña opinión recensione recensie opinia yorum
    ulasan текст отзыв комментарий تعليق النص 评论 评论内容 内容 レビュー コメント 本文 리뷰
    avi""".split()  # avis, without its s
)
_VAGUE_TEXT = set("description response answer note remark post document".split())
_TITLE = set("title headline summary subject".split())
_NOT_THE_REVIEW = _TITLE | set(
    "reply parent developer owner name author id url link date time timestamp created "
    "language type count location address label sentiment".split()
)
_LABEL = set("label sentiment polarity class target".split())
_VAGUE_LABEL = set("category topic y tag emotion intent spam".split())
_RATING = set(
    "rating rate star score overall grade satisfied satisfaction bewertung sterne note nps".split()
)
_RECOMMENDS = set("recommend recommended recommendation voted liked thumb positive".split())
_NOT_THE_LABEL = set(
    "confidence probability prob predicted prediction average avg mean count total number num "
    "helpful helpfulness useful vote date time reason parent".split()
)
_REPLY = set("reply replie response answer".split())
_OTHER = set("id date title category name user author product".split())
_SIDES = """pros/cons pros/contras pos/neg positive/negative good/bad best/worst like/dislike
    liked/disliked advantages/disadvantages strengths/weaknesses vorteile/nachteile positiv/negativ
    avantages/inconvénients ventajas/desventajas voordelen/nadelen zalety/wady плюсы/минусы
    достоинства/недостатки 优点/缺点""".split()  # of a form with two boxes for one review
_WRAPPERS = set("value name text".split())  # as in rating.value
_FILLERS = set("my your the full of review reviewer customer user given 5 10 out".split())


class TextRank(IntEnum):
    """How surely a name marks the review, best first."""

    EXACT = auto()  # review_text
    ENDING = auto()  # hotel_review
    VAGUE = auto()  # description
    UNKNOWN = auto()


class LabelRank(IntEnum):
    """What kind of label a name marks, best first."""

    LABEL = auto()
    RATING = auto()
    RECOMMENDS = auto()
    VAGUE = auto()  # category
    UNKNOWN = auto()


_LABEL_WORDS = {
    LabelRank.LABEL: _LABEL,
    LabelRank.RATING: _RATING,
    LabelRank.RECOMMENDS: _RECOMMENDS,
    LabelRank.VAGUE: _VAGUE_LABEL,
}


def words_of(name: str) -> list[str]:
    """`reviewText`, `Review Text` and `reviews.text` all give review, text."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z])(?=\d)", " ", name).casefold()
    spaced = re.sub(r"\b(review|star)(?=text|body|content|rating|score|title)", r"\1 ", spaced)
    return [re.sub(r"(?<=[^s]{2})s$", "", word) for word in re.findall(r"[^\W_]+", spaced)]


_PAIRS = [set(words_of(pair)) for pair in _SIDES]


def is_text_name(name: str) -> bool:
    words = set(words_of(name))
    return len(name) < 40 and bool(words & _TEXT) and words <= _TEXT | _FILLERS


def is_column_name(name: str) -> bool:
    """Whether this is surely a header's cell and not a value."""
    words = set(words_of(name))
    known = _TEXT | _LABEL | _RATING | _OTHER | {"pro", "con"}
    allowed = (known | _FILLERS) - {"5", "10", "star"}  # "5 stars" is a value
    return bool(words & known) and words <= allowed


@lru_cache(1024)  # JSON asks of the same keys in every record
def text_rank(name: str) -> TextRank | None:
    """None if the name marks something else."""
    words = words_of(name)
    if is_text_name(name):
        return TextRank.EXACT
    if name.endswith(".label") and is_text_name(name.removesuffix(".label")):
        return TextRank.VAGUE  # some feeds wrap every value so
    if len(words) <= 4 and _NOT_THE_REVIEW.intersection(words):
        return None
    if words and len(words) <= 4 and words[-1] in _TEXT and "response" not in words:
        return TextRank.ENDING
    return TextRank.VAGUE if len(words) == 1 and words[0] in _VAGUE_TEXT else TextRank.UNKNOWN


def marks_text(name: str) -> bool:
    """Whether the name says so by itself, whatever the column holds."""
    return text_rank(name) in (TextRank.EXACT, TextRank.ENDING)


def is_title_name(name: str) -> bool:
    return bool(_TITLE.intersection(words_of(name)))


def is_reply_name(name: str) -> bool:
    return bool(_REPLY.intersection(words_of(name)))


def are_two_sides(first: str, second: str) -> bool:
    """As `pros` and `cons` are, or `Negative review` and `Positive review`."""
    differences = set(words_of(first)) ^ set(words_of(second))
    return differences in _PAIRS or differences - {"best", "most", "least"} in _PAIRS


def is_label_name(name: str) -> bool:
    """Whether the name marks a label whatever the column holds, as `Travel class` does not."""
    words = set(words_of(name)) - _FILLERS
    return words <= _LABEL and bool(words - {"class", "target"})


def label_rank(name: str) -> tuple[LabelRank, int] | None:
    """Within a rank, 0 is overall, 1 is bare and 2 is qualified, as in `room rating`."""
    words = set(words_of(re.sub(r"(?i)(?<=rating).?value$", "", name)))
    if words & _NOT_THE_LABEL and len(words) <= 4:
        return None
    # In labels.checks.verified, the last key says what the value is.
    keys = [set(words_of(key)) for key in re.split(r"\b\.\b", name)]
    last = next((key for key in reversed(keys) if key - _WRAPPERS - _FILLERS), words)
    ends_as_label = any((last | keys[-1]) & kind for kind in _LABEL_WORDS.values())
    for rank, kind in _LABEL_WORDS.items():
        if words & kind and ends_as_label:
            is_bare = words <= kind | _FILLERS
            return rank, 0 if "overall" in words else 1 if is_bare else 2
    return LabelRank.UNKNOWN, 0
