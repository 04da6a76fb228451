"""A sample of a file's reviews, read for its topics and for what is said of them."""

import numpy as np

from revsent.analysis.summary.discover import Found, discover
from revsent.analysis.summary.nouns import Nouns
from revsent.analysis.summary.remarks import remarks_on
from revsent.arrays import Floats
from revsent.classes import NEGATIVE, POSITIVE, leaning
from revsent.model import Model
from revsent.texts import Texts
from revsent.topics import Topic
from revsent.topics.feeling import Reading

MAIN_LANGUAGE = 0.1  # the least share of the reviews, for a language's own topics to be sought
TRAINED_SHARE = 0.5  # of the reviews, from which a model counts as trained on the file


def _polarity(model: Model) -> Floats:
    """What turns the model's scores into one from bad to good. It is zero for other classes."""
    lean, n_scores = leaning(model.classes), len(model.linear.bias)
    if lean is None:
        return np.zeros(n_scores)
    return np.sign(np.diff(lean)) if n_scores == 1 else lean


def _main_languages(model: Model, texts: Texts) -> list[Reading]:
    """The reviews in each, commonest first."""
    routes = sorted(model.route(texts), key=lambda route: -len(route[0]))
    readable = [(part, own) for _, part, own in routes if own.language or len(routes) == 1]
    least = min(MAIN_LANGUAGE * len(texts), len(readable[0][0]))
    return [Reading(own.features, own.linear, part) for part, own in readable if len(part) >= least]


class Sample:
    def __init__(self, model: Model, texts: Texts) -> None:
        self.polarity, self._seen = _polarity(model), model.seen
        self._readings = _main_languages(model, texts)
        self._nouns = [Nouns(reading.tokens) for reading in self._readings]

    def is_trained_on(self) -> bool:
        if not self._seen:
            return False
        _, share = self._seen.suspects(self._readings[0].tokens.fingerprints())
        return share > TRAINED_SHARE

    def _spelled_out(self, topic: Topic) -> Topic:
        """With its forms as its words, so that it means the same in every language."""
        forms = [form for nouns in self._nouns for form in topic.forms(nouns.lists)]
        return Topic(topic.name, tuple(forms))

    def topics(self, given: tuple[Topic, ...], watch: bool) -> Found:
        """Those given, or else the file's own, and if asked its words to watch for changes."""
        if given:
            return Found(list(map(self._spelled_out, given)))
        return discover(self._nouns, watch)

    def remarks(self, topics: tuple[Topic, ...]) -> list[dict[str, list[str]]]:
        """For each topic and side, from the commonest language that has any."""
        remarks: list[dict[str, list[str]]] = [{NEGATIVE: [], POSITIVE: []} for _ in topics]
        for reading, nouns in zip(self._readings, self._nouns, strict=True):
            found = remarks_on(topics, reading, nouns, self.polarity) if topics else []
            for own, new in zip(remarks, found, strict=True):
                own |= {tone: own[tone] or new[tone] for tone in new}
        return remarks
