"""From batches of reviews to a Summary, in flat memory. Each step has a file:

1. `intake` keeps the reviews in a temporary file, and settles their groups and ratings.
2. `sample` finds the topics in a part of them, and what is said of each.
3. `scoring` answers for every review and every topic, and `tally` adds the answers up.
4. `changes` tests the groups' counts.
5. `quotations` picks reviews for the topics and changes that are shown, and `excerpts` cuts them.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from revsent.analysis.summary import Change, Quotation, Summary, TopicSummary
from revsent.analysis.summary.changes import Rise, find_rises, without_echoes
from revsent.analysis.summary.excerpts import excerpts
from revsent.analysis.summary.intake import Batch, Columns, Intake, Numbered
from revsent.analysis.summary.quotations import Wanted, best_reviews
from revsent.analysis.summary.ratings import compare
from revsent.analysis.summary.sample import Sample
from revsent.analysis.summary.scoring import WHOLE, Scored, score
from revsent.analysis.summary.spool import Spool
from revsent.analysis.summary.tally import COMPLAINT, Tally
from revsent.arrays import Ints
from revsent.model import Model
from revsent.parallel import ordered_map
from revsent.predictions import Rule
from revsent.topics import Topic

TOP = 10
QUOTATIONS = (5, 2, 3)  # of a topic's negative, neutral and positive mentions
QUOTED_CHANGES, CHANGE_QUOTATIONS = 10, 3

Quotations = dict[Wanted, list[Quotation]]


def _wanted_for_topic(topic: int) -> list[Wanted]:
    return [Wanted(topic, side, size) for side, size in enumerate(QUOTATIONS)]


def _wanted_for_rise(rise: Rise) -> Wanted:
    return Wanted(rise.topic, COMPLAINT, CHANGE_QUOTATIONS, (rise.column, rise.group))


class Survey:
    """Every review, scored toward every topic. Make one with `survey`."""

    def __init__(
        self,
        model: Model,
        intake: Intake,
        given: tuple[Topic, ...],
        rule: Rule,
        results: Spool[Scored],
        jobs: int | None,
    ) -> None:
        self._model, self._intake, self._results = model, intake, results
        self._is_given = bool(given)
        self._sample = Sample(model, intake.sample())
        self._found = self._sample.topics(given, watch=bool(intake.groupings))
        self.topics = (*self._found.listed, *self._found.watched)
        self.tally = Tally(rule.classes_of(model.classes), len(self.topics), intake.groupings)

        def work(batch: Numbered) -> tuple[Numbered, Scored]:
            return batch, score(model, batch.texts, self.topics, rule)

        for batch, scored in ordered_map(work, intake, jobs):
            self.tally.add(batch, scored)
            results.append(scored)

    def __iter__(self) -> Iterator[tuple[Numbered, Scored]]:
        return zip(self._intake, self._results, strict=True)

    def _topic(self, number: int) -> Topic | None:
        return None if number == WHOLE else self.topics[number]

    def _ranked(self, counts: Ints, least: int = 1) -> list[int]:
        """The listed topics, by falling count."""
        numbers = [number for number in range(len(self._found.listed)) if counts[number] >= least]
        return sorted(numbers, key=lambda number: (-counts[number], self.topics[number].name))

    def _quotations(self, wishes: list[Wanted]) -> Quotations:
        best = best_reviews(self, wishes, self.tally)
        reviews = [(each.text, self._topic(wish.topic)) for wish in best for each in best[wish]]
        passages = excerpts(self._model, reviews, self._sample.polarity)

        def cut(quotation: Quotation, topic: int) -> Quotation:
            return replace(quotation, text=passages[quotation.text, self._topic(topic)])

        return {wish: [cut(each, wish.topic) for each in best[wish]] for wish in best}

    def _topic_summaries(self, numbers: list[int], quoted: Quotations) -> dict[int, TopicSummary]:
        tally, counts = self.tally, self.tally.mentions_by_side()
        remarks = self._sample.remarks(tuple(self.topics[number] for number in numbers))
        summaries = {}
        for number, said in zip(numbers, remarks, strict=True):
            negative, neutral, positive = counts[number].tolist()
            summaries[number] = TopicSummary(
                name=self.topics[number].name,
                words=tally.words(number),
                mentions=negative + neutral + positive,
                negative=negative,
                neutral=neutral,
                positive=positive,
                classes=dict(zip(tally.classes, tally.mentions[number].tolist(), strict=False)),
                remarks=said,
                quotations=[each for wish in _wanted_for_topic(number) for each in quoted[wish]],
            )
        return summaries

    def _change(self, rise: Rise, quoted: Quotations) -> Change:
        grouping, topic = self.tally.groupings[rise.column], self._topic(rise.topic)
        return Change(
            by=grouping.column,
            group=grouping.names[rise.group],
            topic=topic.name if topic else None,
            share=rise.share,
            rest=rise.rest,
            complaints=rise.complaints,
            words=self.tally.words(rise.topic),
            quotations=quoted.get(_wanted_for_rise(rise), []),
        )

    def summary(self, top: int | None = None) -> Summary:
        """`top` is the length of each list of topics. By default, all that were given are kept."""
        if top is None:
            top = len(self.topics) if self._is_given else TOP
        tally, counts = self.tally, self.tally.mentions_by_side()
        mentioned = self._ranked(counts.sum(axis=1), least=0 if self._is_given else 1)[:top]
        subjects = list(self._found.subjects)
        counts[subjects] = 0  # "worst app" says how people feel, and not what about
        complaints, praise = self._ranked(counts[:, 0])[:top], self._ranked(counts[:, -1])[:top]
        shown = sorted({*mentioned, *complaints, *praise})
        rises = without_echoes(find_rises(tally), self.topics, len(self._found.listed))

        wishes = [wish for number in shown for wish in _wanted_for_topic(number)]
        quoted = self._quotations([*wishes, *map(_wanted_for_rise, rises[:QUOTED_CHANGES])])
        topics = self._topic_summaries(shown, quoted)
        whole = tally.group("", tally.whole)
        return Summary(
            rows=whole.rows,
            empty=whole.empty,
            unknown=whole.unknown,
            unsupported=tally.unsupported,
            shares=whole.shares,
            ratings=compare(
                self._intake.rating_column, tally.ratings_by_tone(), self._sample.is_trained_on()
            ),
            languages=dict(sorted(tally.languages.items(), key=lambda item: (-item[1], item[0]))),
            subjects=[self.topics[number].name for number in subjects],
            topics=[topics[number] for number in mentioned],
            complaints=[topics[number] for number in complaints],
            praise=[topics[number] for number in praise],
            changes=[self._change(rise, quoted) for rise in rises],
            by=tally.breakdowns(),
        )


@contextmanager
def survey(
    model: Model,
    batches: Iterable[Batch],
    columns: Columns,
    topics: tuple[Topic, ...],
    rule: Rule,
    jobs: int | None = None,
) -> Iterator[Survey]:
    """With no topics given, the file's own are found. The temporary files last for the block."""
    with closing(Spool[Numbered]()) as reviews, closing(Spool[Scored]()) as results:
        yield Survey(model, Intake(batches, columns, reviews), topics, rule, results, jobs)
