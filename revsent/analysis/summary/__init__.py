"""What a file of reviews says: how people feel, about what, and what changed."""

from __future__ import annotations

from dataclasses import dataclass, field

from revsent.classes import tones_of


@dataclass(frozen=True)
class Share:
    rows: int
    share: float
    interval: tuple[float, float]  # 95%, for sampling alone: it leaves out the model's errors


@dataclass(frozen=True)
class Group:
    name: str
    rows: int
    empty: int
    unknown: int  # rows with text and no class. The shares leave them out, and the empty ones.
    shares: dict[str, Share]
    ratings: dict[str, Share] | None  # the shares by the file's own ratings


@dataclass(frozen=True)
class Breakdown:
    column: str
    period: str | None  # where the column holds dates
    ordered: bool  # by date or version, and not by size
    groups: list[Group]


@dataclass(frozen=True)
class Quotation:
    row: int
    text: str
    predicted: str  # toward the topic
    source: str


@dataclass(frozen=True)
class TopicSummary:
    name: str
    words: list[str]  # the forms found, commonest first
    mentions: int  # reviews: the sum of the next three
    negative: int
    neutral: int
    positive: int
    classes: dict[str, int]  # the mentions by the model's own classes
    remarks: dict[str, list[str]]  # what its negative and its positive mentions say of it
    quotations: list[Quotation] = field(repr=False)


@dataclass(frozen=True)
class Change:
    """A group in which more reviews complain than chance would explain."""

    by: str
    group: str
    topic: str | None  # None for the review as a whole
    share: float  # of the group's reviews
    rest: float  # of all the others
    complaints: int
    words: list[str]
    quotations: list[Quotation] = field(repr=False)


@dataclass(frozen=True)
class Ratings:
    """The file's own ratings or labels."""

    column: str
    rows: int
    shares: dict[str, Share]
    agreement: float | None  # where both they and the model say positive or negative
    misleading: bool  # whether the model is so far from them that it should be trained
    trained_on: bool  # whether the model learned from these reviews, which flatters `agreement`


@dataclass(frozen=True)
class Summary:
    rows: int
    empty: int
    unknown: int  # rows with text and no class. The shares leave them out, and the empty ones.
    unsupported: int  # those of the unknown that are in a language with no model
    shares: dict[str, Share]
    ratings: Ratings | None
    languages: dict[str, int]
    subjects: list[str]  # topics that name what is reviewed, and so are no complaint or praise
    topics: list[TopicSummary]  # by falling mentions
    complaints: list[TopicSummary] = field(repr=False)  # by falling negative mentions
    praise: list[TopicSummary] = field(repr=False)
    changes: list[Change]  # by falling strength
    by: list[Breakdown] = field(repr=False)

    @property
    def all_topics(self) -> list[TopicSummary]:
        """Each topic of the three lists once, by falling mentions."""
        topics = {topic.name: topic for topic in self.topics + self.complaints + self.praise}
        return sorted(topics.values(), key=lambda topic: -topic.mentions)

    @property
    def has_tones(self) -> bool:
        """Whether its classes lie from bad to good. If not, nothing is a complaint."""
        return tones_of(tuple(self.shares)) is not None

    def _repr_html_(self) -> str:
        """Notebooks call this to draw it."""
        from revsent.report.summary_page import notebook_frame

        return notebook_frame(self)
