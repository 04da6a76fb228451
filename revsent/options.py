"""Settings and limits, each with its reason. Nothing heavy is imported here."""

from dataclasses import dataclass
from enum import StrEnum

from revsent.errors import RevsentError

BATCH_BYTES = 768 << 10  # big enough to spread the cost of a NumPy call, small enough for the cache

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
            raise RevsentError("--classes must be auto, binary or keep.")


@dataclass(frozen=True)
class Reading:
    """How a source is read. Whatever is left out is found from its content."""

    text_columns: tuple[str, ...] = ()
    label_column: str | None = None
    encoding: str | None = None
    delimiter: str | None = None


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

    def __post_init__(self) -> None:
        rate, strength, share = self.learning_rate, self.strength, self.validation
        whole = type(self.seed + (self.epochs or 0)) is int
        rules = {
            "--penalty must be l2, l1 or none": self.penalty in (None, *Penalty),
            "--solver must be auto or gd": self.solver in tuple(Solver),
            "--strength must be a number, 0 or more": strength is None or 0 <= strength < 1e30,
            "--penalty none takes no --strength": not (self.penalty == Penalty.NONE and strength),
            "--learning-rate must be a number above 0": rate is None or 0 < rate < float("inf"),
            "--epochs must be 1 or more": self.epochs is None or self.epochs >= 1,
            "--seed and --epochs must be whole numbers": whole,
            "--learning-rate and --epochs need --solver gd": (
                self.solver == Solver.GD or (rate is None and self.epochs is None)
            ),
            "--validation must be at least 0 and below 1": share is None or 0 <= share < 1,
        }
        for rule, holds in rules.items():
            if not holds:
                raise RevsentError(f"{rule}.")

    @property
    def by_the_book(self) -> bool:
        """Whether the stated loss is minimised as it stands, with no rescaling or calibration."""
        chosen = self.strength is not None or self.penalty in (Penalty.L1, Penalty.NONE)
        return chosen or self.solver == Solver.GD
