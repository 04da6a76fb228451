"""What `predict` adds to each row: columns for a table, or fields for JSON Lines."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from revsent.arrays import Floats
from revsent.model import Model
from revsent.predictions import Predictions, Rule
from revsent.texts import Texts

if TYPE_CHECKING:
    from revsent.analysis.explain import Explainer
    from revsent.topics import Topic

REASONS = 5  # terms in the `explanation` column
Fields = dict[str, "list[Any] | Fields"]  # by key, a value for each review, or an object's keys


class Column(NamedTuple):
    name: str
    cells: list[str]
    is_numbers: bool = False


@cache
def _spellings() -> NDArray[Any]:
    return np.array([*map("".join, product(["0."], *["0123456789"] * 4)), "1.0000"], object)


def spelled(probabilities: Floats) -> list[str]:
    """To four decimals. There are only 10,001 spellings, and keeping them saves 10% of a run."""
    cells: list[str] = _spellings().take(np.rint(probabilities * 10_000).astype(np.intp)).tolist()
    return cells


def labels_of(predictions: Predictions) -> list[str]:
    """Each is one of a few shared strings, where `labels.tolist()` would make one for each row."""
    labels: list[str] = np.array(predictions.answers, object)[predictions.codes].tolist()
    return labels


def _reasons(explainer: "Explainer") -> list[str]:
    return [
        "; ".join(f"{term} ({value:+.2f})" for term, value in parts)
        for parts in explainer.contributions(REASONS)
    ]


def _explanation_fields(explainer: "Explainer") -> dict[str, list[Any]]:
    contributions = [
        [{"term": term, "value": value} for term, value in parts]
        for parts in explainer.contributions()
    ]
    return {"bias": list(explainer.bias), "contributions": contributions}


@dataclass(frozen=True)
class Answers:
    """Threads call these side by side, each with a batch."""

    model: Model
    rule: Rule
    explain: bool
    topics: tuple["Topic", ...] = ()

    def _score(self, texts: Texts) -> tuple[Predictions, "Explainer | None"]:
        if not self.explain:
            return self.model.score(texts, self.rule), None
        from revsent.analysis.explain import Explainer

        explainer = Explainer(self.model, texts, self.rule)
        return explainer.predictions, explainer

    @property
    def names(self) -> list[str]:
        """Those of `columns`, for a header."""
        endings = ["", "_explanation"] if self.explain else [""]
        topics = [topic.name + ending for topic in self.topics for ending in endings]
        return ["predicted", "probability", *(["explanation"] if self.explain else []), *topics]

    def _about_each(self, texts: Texts) -> Iterator[tuple[str, Predictions, "Explainer | None"]]:
        """For each topic, its name and the feelings toward it."""
        if self.explain:
            from revsent.analysis.explain import Explainer

            for topic in self.topics:
                explainer = Explainer(self.model, texts, self.rule, topic)
                yield topic.name, explainer.predictions, explainer
        elif self.topics:
            whole, feelings = self.model.score_topics(texts, self.topics, self.rule)
            for number, topic in enumerate(self.topics):
                yield topic.name, feelings.about(np.full(len(texts), number), whole), None

    def _topic_fields(self, texts: Texts) -> list[dict[str, Any]]:
        """For each review, the topics that it mentions."""
        mentioned: list[dict[str, Any]] = [{} for _ in range(len(texts))]
        for name, toward, explainer in self._about_each(texts):
            fields: dict[str, list[Any]] = {
                "predicted": labels_of(toward),
                "probability": toward.probability.tolist(),
            }
            if explainer:
                fields |= {"z": toward.z.tolist(), **_explanation_fields(explainer)}
            for row in toward.known.nonzero()[0].tolist():
                mentioned[row][name] = {key: values[row] for key, values in fields.items()}
        return mentioned

    def columns(self, texts: Texts) -> list[Column]:
        predictions, explainer = self._score(texts)
        columns = [
            Column("predicted", labels_of(predictions)),
            Column("probability", spelled(predictions.probability), is_numbers=True),
        ]
        if explainer:
            columns.append(Column("explanation", _reasons(explainer)))
        for name, toward, reasoning in self._about_each(texts):
            for cells in [labels_of(toward), *([_reasons(reasoning)] if reasoning else [])]:
                shown = np.where(toward.known, np.array(cells, object), "")
                columns.append(Column(name, shown.tolist()))
        return columns

    def fields(self, texts: Texts) -> Fields:
        predictions, explainer = self._score(texts)
        by_class = zip(predictions.classes, predictions.probabilities.T.tolist(), strict=True)
        fields: Fields = {
            "predicted": labels_of(predictions),
            "probability": predictions.probability.tolist(),
            "z": predictions.z.tolist(),
            "probabilities": dict(by_class),
            "language": predictions.language.tolist(),
        }
        if explainer:
            fields |= _explanation_fields(explainer)
        if self.topics:
            fields["topics"] = self._topic_fields(texts)
        return fields
