"""From batches of reviews to a Summary.

The reviews are kept in a temporary file. Topics are found in a sample, every review is then scored
toward them, and a last pass picks quotations for the topics and changes that will be shown.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

import numpy as np

from revsent.analysis.summary import Change, Quotation, Summary, TopicSummary
from revsent.analysis.summary.changes import Rise, find_rises
from revsent.analysis.summary.intake import Batch, Columns, Intake, Numbered
from revsent.analysis.summary.quotations import Candidate, Shortlist, excerpts
from revsent.analysis.summary.ratings import compare
from revsent.analysis.summary.sample import Sample
from revsent.analysis.summary.spool import Spool
from revsent.analysis.summary.tally import COMPLAINT, Scored, Tally, score
from revsent.arrays import Ints
from revsent.model import Model, Rule
from revsent.parallel import ordered_map
from revsent.topics import Topic

TOP = 10
MOST_LONE_WORDS = 2
QUOTATIONS = (5, 2, 3)  # of a topic's negative, neutral and positive mentions
QUOTED_CHANGES, CHANGE_QUOTATIONS = 10, 3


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
        self._model, self.intake, self._results, self._is_given = (
            model,
            intake,
            results,
            bool(given),
        )
        self._sample = Sample(model, intake.sample())
        if given:
            self.topics, self._n_listed = self._sample.spelled_out(given), len(given)
        else:
            listed, watched = self._sample.topics(watch=bool(intake.groupings))
            self.topics, self._n_listed = (*listed, *watched), len(listed)
        self.tally = Tally(rule.classes_of(model.classes), len(self.topics), intake.groupings)

        def work(batch: Numbered) -> tuple[Numbered, Scored]:
            return batch, score(model, batch.texts, self.topics, rule)

        for batch, scored in ordered_map(work, intake, jobs):
            self.tally.add(scored, batch.groups, intake.tones(batch))
            results.append(scored)

    def __iter__(self) -> Iterator[tuple[Numbered, Scored]]:
        return zip(self.intake, self._results, strict=True)

    def _ranked(self, counts: Ints, top: int, keep_unmentioned: bool = False) -> list[int]:
        order = sorted(range(len(counts)), key=lambda n: (-counts[n], self.topics[n].name))
        return [number for number in order if counts[number] or keep_unmentioned][:top]

    def _shortlists(self, shown: list[int], rises: list[Rise]) -> list[list[Candidate]]:
        """The best reviews for each side of each shown topic, and then for each rise."""
        wanted = [(topic, side, None) for topic in shown for side in range(len(QUOTATIONS))]
        wanted_rises = [(rise.topic, COMPLAINT, rise) for rise in rises]
        sizes = QUOTATIONS * len(shown) + (CHANGE_QUOTATIONS,) * len(rises)
        shortlists = list(map(Shortlist, sizes))
        for batch, scored in self:
            sides = self.tally.sides(scored.mentions)
            kinds = scored.mentions.topics * len(QUOTATIONS) + sides.astype(np.int32)
            for (topic, side, rise), shortlist in zip(
                wanted + wanted_rises, shortlists, strict=True
            ):
                verdicts = scored.reviews if topic is None else scored.mentions
                if topic is None:
                    entries = (self.tally.sides(verdicts) == side).nonzero()[0]
                else:
                    entries = (kinds == topic * len(QUOTATIONS) + side).nonzero()[0]
                if rise:
                    entries = entries[
                        batch.groups[rise.column][verdicts.rows[entries]] == rise.group
                    ]
                for entry in shortlist.contenders(entries, verdicts.merit):
                    row, answer = verdicts.rows[entry], self.tally.answers[verdicts.codes[entry]]
                    place = batch.source, int(batch.rows[row])
                    shortlist.add(
                        [Candidate(verdicts.merit[entry], *place, batch.texts[row], answer)]
                    )
        return [shortlist.best for shortlist in shortlists]

    def _quotations(self, shown: list[int], rises: list[Rise]) -> list[list[Quotation]]:
        """For each shown topic, and then for each rise."""
        found = iter(self._shortlists(shown, rises))
        lists = [[each for _ in QUOTATIONS for each in next(found)] for _ in shown] + list(found)
        numbers = [*shown, *(rise.topic for rise in rises)]
        topics = [None if number is None else self.topics[number] for number in numbers]
        texts = [each.text for candidates in lists for each in candidates]
        about = [topic for topic, candidates in zip(topics, lists, strict=True) for _ in candidates]
        passages = iter(excerpts(self._model, texts, about, self._sample.polarity))
        return [
            [
                Quotation(each.row, next(passages), each.predicted, each.source)
                for each in candidates
            ]
            for candidates in lists
        ]

    def _rises(self) -> list[Rise]:
        """A single word is left out where its topic rose too. Such words often come together, so a
        group keeps only a few."""
        tally, kept = self.tally, []
        rises = find_rises(tally.groupings, tally.reviews_with_text(), tally.complaints)
        covered: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
        for rise in rises:
            if rise.topic is not None and rise.topic < self._n_listed:
                covered[rise.column, rise.group].update(self.topics[rise.topic].words)
        lone_words = Counter[tuple[int, int]]()
        for rise in rises:
            place = rise.column, rise.group
            if rise.topic is not None and rise.topic >= self._n_listed:
                is_covered = not covered[place].isdisjoint(self.topics[rise.topic].words)
                if is_covered or lone_words[place] == MOST_LONE_WORDS:
                    continue
                lone_words[place] += 1
            kept.append(rise)
        return kept

    def _change(self, rise: Rise, quotations: list[Quotation]) -> Change:
        grouping = self.intake.groupings[rise.column]
        return Change(
            by=grouping.column,
            group=grouping.names[rise.group],
            topic=None if rise.topic is None else self.topics[rise.topic].name,
            share=rise.share,
            rest=rise.rest,
            complaints=rise.complaints,
            words=[] if rise.topic is None else self.tally.words(rise.topic),
            quotations=quotations,
        )

    def summary(self, top: int | None = None) -> Summary:
        """`top` is the length of each list of topics. By default, all that were given are kept."""
        tally, counts = self.tally, self.tally.mentions_by_side()[: self._n_listed]
        if top is None:
            top = len(self.topics) if self._is_given else TOP
        mentioned = self._ranked(counts.sum(axis=1), top, self._is_given)
        complaints, praise = self._ranked(counts[:, 0], top), self._ranked(counts[:, -1], top)
        shown = sorted({*mentioned, *complaints, *praise})
        rises = self._rises()
        quotations = iter(self._quotations(shown, rises[:QUOTED_CHANGES]))
        remarks = self._sample.remarks(tuple(self.topics[number] for number in shown))

        topics = {}
        for number, said in zip(shown, remarks, strict=True):
            negative, neutral, positive = counts[number].tolist()
            topics[number] = TopicSummary(
                name=self.topics[number].name,
                words=tally.words(number),
                mentions=negative + neutral + positive,
                negative=negative,
                neutral=neutral,
                positive=positive,
                classes=dict(zip(tally.classes, tally.mentions[number].tolist(), strict=False)),
                remarks=said,
                quotations=next(quotations),
            )
        whole = tally.group("", tally.whole)
        return Summary(
            rows=whole.rows,
            empty=whole.empty,
            unknown=whole.unknown,
            unsupported=tally.unsupported,
            shares=whole.shares,
            ratings=compare(self.intake.rating_column, tally.ratings_by_tone()),
            languages=dict(sorted(tally.languages.items(), key=lambda item: (-item[1], item[0]))),
            topics=[topics[number] for number in mentioned],
            complaints=[topics[number] for number in complaints],
            praise=[topics[number] for number in praise],
            changes=[self._change(rise, next(quotations, [])) for rise in rises],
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
