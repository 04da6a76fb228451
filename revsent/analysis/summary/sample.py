"""A sample of a file's reviews, read for its topics and for what is said of them."""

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
from revsent.topics.lexicon import word_lists

MAIN_LANGUAGE = 0.1  # the least share of the reviews, for a language's own topics to be sought
REMARK_BYTES = 1_200_000  # of the sample, which is enough for the topics that are shown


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
        self._parts = [(part, own) for _, part, own in readable if len(part) >= least]

    def topics(self, watch: bool) -> tuple[list[Topic], list[Topic]]:
        """The topics, and if asked the single words to watch for changes."""
        samples = (Nouns(model.features.tokenize(texts)) for texts, model in self._parts)
        return discover(samples, watch)

    def spelled_out(self, topics: tuple[Topic, ...]) -> tuple[Topic, ...]:
        """With their forms as their words, so that they mean the same in every language."""
        lists = [word_lists(model.language or "") for _, model in self._parts]
        forms = ([form for each in lists for form in topic.forms(each)] for topic in topics)
        return tuple(
            Topic(topic.name, tuple(own)) for topic, own in zip(topics, forms, strict=True)
        )

    def remarks(self, topics: tuple[Topic, ...]) -> list[dict[str, list[str]]]:
        """From the commonest language that has any."""
        remarks: list[dict[str, list[str]]] = [{NEGATIVE: [], POSITIVE: []} for _ in topics]
        for texts, model in self._parts if topics else ():
            step = 1 + len(texts.data) // REMARK_BYTES
            some = texts.select(np.arange(len(texts)) % step == 0)
            found = Remarks(Reading(model.features, model.linear, some), self.polarity).about(
                topics
            )
            for own, new in zip(remarks, found, strict=True):
                own |= {tone: own[tone] or new[tone] for tone in new}
        return remarks
