"""Settings and limits, each with its reason. Nothing heavy is imported here."""

from dataclasses import dataclass
from enum import StrEnum
from math import inf

from revsent.errors import RevsentError, option

BATCH_BYTES = 1536 << 10  # enough to spread the cost of a NumPy call, and of passing the lock

# Limits, well above real use, so that a wrong or hostile file is refused and not run out of memory.
MAX_REVIEW_BYTES = 16 << 20
MAX_CLASSES = 100
MAX_MODEL_BYTES = 128 << 20
MAX_DOCUMENT_BYTES = 128 << 20  # a JSON object that wraps the reviews cannot be streamed
MAX_JSON_DEPTH = 64
MAX_GROUPS = 10_000

BUILTIN, SCRATCH = "builtin", "scratch"
FEATURE_SETS = ("ngrams", "counts", "encoder")  # in the order of their columns
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"


class Classes(StrEnum):
    AUTO = "auto"
    BINARY = "binary"
    KEEP = "keep"


class Penalty(StrEnum):
    L2 = "l2"
    L1 = "l1"
    NONE = "none"


class Solver(StrEnum):
    AUTO = "auto"
    GD = "gd"


class Format(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    CSV = "csv"
    JSONL = "jsonl"
    SVMLIGHT = "svmlight"


class Header(StrEnum):
    YES = "yes"
    NO = "no"


class Quotes(StrEnum):
    STANDARD = "standard"
    NONE = "none"


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"


@dataclass(frozen=True)
class Labelling:
    """How labels become classes. By default their values decide."""

    classes: str = Classes.AUTO
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    scale: str | None = None

    def __post_init__(self) -> None:
        if self.classes not in tuple(Classes):
            raise RevsentError(f"{option('classes')} must be auto, binary or keep.")
        if (self.positive or self.negative) and (self.scale or self.classes == Classes.KEEP):
            unused = option("scale") if self.scale else option("classes", Classes.KEEP)
            raise RevsentError(
                f"{option('positive')} and {option('negative')} say what each label means, so "
                f"{unused} would do nothing. Leave one out."
            )


@dataclass(frozen=True)
class Reading:
    """How a source is read. Whatever is left out is found from its content."""

    text_columns: tuple[str, ...] = ()
    label_column: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    quotes: str | None = None
    header: str | None = None
    sheet: str | None = None  # or the list that holds the reviews, in JSON

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that are asked for."""
        return (*self.text_columns, *filter(None, [self.label_column]))


@dataclass(frozen=True)
class Training:
    """How a model is fitted. Whatever is None is chosen from the data."""

    penalty: str | None = None
    strength: float | None = None
    solver: str = Solver.AUTO
    learning_rate: float | None = None
    epochs: int | None = None
    balance: bool = False
    validation: float | None = None
    seed: int = 0
    max_ngram: int | None = None  # tokens in a term
    max_terms: int | None = None  # that the default fit keeps
    pace: float = 1  # scales the default fit's steps; short ones carry over better to other sources

    def __post_init__(self) -> None:
        for name in ("epochs", "seed", "max_ngram", "max_terms"):
            if not isinstance(getattr(self, name), int | None):
                raise RevsentError(f"{option(name)} must be a whole number.")
        for name in ("strength", "learning_rate", "validation", "pace"):
            if not isinstance(getattr(self, name), int | float | None):
                raise RevsentError(f"{option(name)} must be a number.")
        rate, strength, share = self.learning_rate, self.strength, self.validation
        rules = {
            f"{option('penalty')} must be l2, l1 or none": self.penalty in (None, *Penalty),
            f"{option('solver')} must be auto or gd": self.solver in tuple(Solver),
            f"{option('strength')} must be a number, 0 or more": 0 <= (strength or 0) < 1e30,
            f"{option('penalty', 'none')} takes no {option('strength')}": (
                self.penalty != Penalty.NONE or not strength
            ),
            f"{option('learning_rate')} must be a number above 0": rate is None or 0 < rate < inf,
            f"{option('epochs')} must be 1 or more": self.epochs is None or self.epochs >= 1,
            f"{option('learning_rate')} and {option('epochs')} need {option('solver', 'gd')}": (
                self.solver == Solver.GD or (rate is None and self.epochs is None)
            ),
            f"{option('validation')} must be at least 0 and below 1": 0 <= (share or 0) < 1,
            f"{option('max_ngram')} must be 2 or 3": self.max_ngram in (None, 2, 3),
            f"{option('pace')} must be a number above 0": 0 < self.pace < inf,
            f"{option('max_terms')} must be 1 or more": self.max_terms is None
            or self.max_terms > 0,
        }
        for rule, holds in rules.items():
            if not holds:
                raise RevsentError(f"{rule}.")

    @property
    def by_the_book(self) -> bool:
        """Whether the stated loss is minimised as it stands, with no rescaling or calibration."""
        chosen = self.strength is not None or self.penalty is not None
        return chosen or self.solver == Solver.GD
