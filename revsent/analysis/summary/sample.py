"""A sample of a file's reviews, read once for its topics and for what is said of them."""

import numpy as np

from revsent.analysis.summary.discover import discover
from revsent.analysis.summary.nouns import Nouns
from revsent.analysis.summary.remarks import Remarks
from revsent.arrays import Floats
from revsent.classes import NEGATIVE, POSITIVE, leaning
from revsent.model import Model
from revsent.texts import Texts
from revsent.topics import Topic
from revsent.topics.feeling import Reading

MAIN_LANGUAGE = 0.1  # the least share of the reviews, for a language's own topics to be sought


def _polarity(model: Model) -> Floats:
    """What turns the model's scores into one from bad to good. It is zero for other classes."""
    lean, n_scores = leaning(model.classes), len(model.linear.bias)
    if lean is None:
        return np.zeros(n_scores)
    return np.sign(np.diff(lean)) if n_scores == 1 else lean


class Sample:
    def __init__(self, model: Model, texts: Texts) -> None:
        self.polarity = _polarity(model)
        routes = sorted(model.route(texts), key=lambda route: -len(route[0]))
        readable = [route for route in routes if route[2].language] or routes
        least = min(MAIN_LANGUAGE * len(texts), len(readable[0][0]))
        self._readings = [
            Reading(own.features, own.linear, part)
            for _, part, own in readable
            if len(part) >= least
        ]
        self._nouns = [Nouns(reading.tokens) for reading in self._readings]

    def topics(self) -> tuple[Topic, ...]:
        return discover(self._nouns)

    def spelled_out(self, topics: tuple[Topic, ...]) -> tuple[Topic, ...]:
        """With their forms as their words, so that they mean the same in every language."""
        forms = ([f for nouns in self._nouns for f in topic.forms(nouns.lists)] for topic in topics)
        return tuple(
            Topic(topic.name, tuple(own)) for topic, own in zip(topics, forms, strict=True)
        )

    def remarks(self, topics: tuple[Topic, ...]) -> list[dict[str, list[str]]]:
        """From the commonest language that has any."""
        remarks: list[dict[str, list[str]]] = [{NEGATIVE: [], POSITIVE: []} for _ in topics]
        for reading, nouns in zip(self._readings, self._nouns, strict=True):
            found = Remarks(reading, nouns, self.polarity).about(topics)
            for own, new in zip(remarks, found, strict=True):
                own |= {tone: own[tone] or new[tone] for tone in new}
        return remarks
