"""What `predict` adds to each row: columns for a table, or fields for JSON Lines."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from revsent.arrays import Floats
from revsent.model import Model, Predictions, Rule
from revsent.texts import Texts

if TYPE_CHECKING:
    from revsent.analysis.explain import Explainer

REASONS = 5  # terms in the `explanation` column


class Column(NamedTuple):
    name: str
    cells: list[str]
    is_numbers: bool = False


@cache
def _spelling(ten_thousandths: int) -> str:
    return f"{ten_thousandths / 10_000:.4f}"


def spelled(probabilities: Floats) -> list[str]:
    """To four decimals. There are only 10,001 spellings, and keeping them saves 10% of a run."""
    return list(map(_spelling, np.rint(probabilities * 10_000).astype(np.intp).tolist()))


def labels_of(predictions: Predictions) -> list[str]:
    """Each is one of a few shared strings, where `labels.tolist()` would make one for each row."""
    labels: list[str] = np.array(predictions.answers, object)[predictions.codes].tolist()
    return labels


@dataclass(frozen=True)
class Answers:
    """Threads call these side by side, each with a batch."""

    model: Model
    rule: Rule
    explain: bool

    def _score(self, texts: Texts) -> tuple[Predictions, "Explainer | None"]:
        if not self.explain:
            return self.model.score(texts, self.rule), None
        from revsent.analysis.explain import Explainer

        explainer = Explainer(self.model, texts, self.rule)
        return explainer.predictions, explainer

    @property
    def names(self) -> list[str]:
        """Those of `columns`, for a header."""
        return ["predicted", "probability", *(["explanation"] if self.explain else [])]

    def columns(self, texts: Texts) -> list[Column]:
        predictions, explainer = self._score(texts)
        columns = [
            Column("predicted", labels_of(predictions)),
            Column("probability", spelled(predictions.probability), is_numbers=True),
        ]
        if explainer:
            reasons = [
                "; ".join(f"{term} ({value:+.2f})" for term, value in parts)
                for parts in explainer.contributions(REASONS)
            ]
            columns.append(Column("explanation", reasons))
        return columns

    def fields(self, texts: Texts) -> dict[str, list[Any]]:
        """For each key, a value for each review."""
        predictions, explainer = self._score(texts)
        classes = predictions.classes
        fields: dict[str, list[Any]] = {
            "predicted": labels_of(predictions),
            "probability": predictions.probability.tolist(),
            "z": predictions.z.tolist(),
            "probabilities": [
                dict(zip(classes, row, strict=True)) for row in predictions.probabilities.tolist()
            ],
        }
        if explainer:
            fields["bias"] = list(explainer.bias)
            fields["contributions"] = [
                [{"term": term, "value": value} for term, value in parts]
                for parts in explainer.contributions()
            ]
        return fields
