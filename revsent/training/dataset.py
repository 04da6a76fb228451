"""Reviews made ready to fit: as a matrix, in an order of their own, and split into folds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from revsent.arrays import Bools, Floats, Ints, Keys, run_starts, scramble
from revsent.errors import RevsentError
from revsent.features import DenseSet, Features
from revsent.features.vocabulary import Vocabulary
from revsent.linear.logistic import Problem, targets
from revsent.linear.matrix import Matrix
from revsent.options import Training
from revsent.parallel import ordered_map
from revsent.reviews import Reviews
from revsent.text.corpus import Corpus, Numbering, Part
from revsent.text.rules import Rules
from revsent.texts import Texts

# Is told the stage, the share of it that is done (if known) and the loss (if there is one).
Progress = Callable[[str, float | None, float | None], None]

FOLDS = 5
ENOUGH_HELD_OUT = 2000  # rows: an accuracy is then good to about ±2 points
MOST_WEIGHTS = 800_000  # of each kind of term, over all classes


@dataclass(frozen=True)
class Dataset:
    order: Ints  # which review each row is
    labels: Ints
    fingerprints: Keys
    variety: Floats
    problem: Problem
    terms: Matrix
    block: Floats
    folds: list[Bools]  # each marks the rows that it holds out
    vocabulary: Vocabulary | None
    dense: tuple[DenseSet, ...]
    rules: Rules

    @property
    def held_out(self) -> Ints:
        """The rows of each fold in turn."""
        return np.concatenate([self.labels[:0], *(fold.nonzero()[0] for fold in self.folds)])


def min_counts(tokens: int) -> tuple[int, int, int]:
    """How often a word, a pair and a triple must occur. In a small corpus every word counts."""
    return (1, 2, 3) if tokens < 300_000 else (2, 3, 5) if tokens < 3_000_000 else (3, 5, 8)


def read_corpus(
    texts: Texts, dense: Features, jobs: int | None, progress: Progress
) -> tuple[Corpus, Floats]:
    """The texts' tokens and their dense features, in one pass."""
    numbering, blocks = Numbering(dense.rules), list[Floats]()

    def read(batch: Texts) -> tuple[Part, Floats]:
        tokens, part = numbering.begin(batch)
        return part, dense.transform_dense(tokens)

    def parts() -> Iterator[Part]:
        done = 0
        for part, block in ordered_map(read, texts.batches(dense.batch_bytes), jobs):
            blocks.append(block)
            progress("Reading the words", (done := done + len(block)) / len(texts), None)
            yield part

    progress("Reading the words", 0, None)
    return Corpus(numbering, parts(), len(texts.data)), np.vstack(blocks)


def shuffle(fingerprints: Keys, labels: Ints, dense: Floats, seed: int) -> Ints:
    """An order that depends on the reviews and the seed alone, with duplicates side by side."""
    salt = scramble(np.array([seed % 2**64], np.uint64))
    return np.lexsort((dense.sum(axis=1), labels, scramble(fingerprints ^ salt)))


def split(fingerprints: Keys, labels: Ints, validation: float | None) -> list[Bools]:
    """Folds with each class in proportion, and all copies of a text in the same one.

    By default a small set is held out a fifth at a time, and a large one only once.
    """
    starts = run_starts(fingerprints)
    by_class = labels[starts].argsort(kind="stable")
    turn = np.empty(len(starts), np.intp)
    turn[by_class] = np.arange(len(starts))
    turn = turn.repeat(np.diff(starts, append=len(labels)))
    if validation:
        folds = [np.floor((turn + 1) * validation) > np.floor(turn * validation)]
    else:
        parts = FOLDS if len(labels) < 2.2 * FOLDS * ENOUGH_HELD_OUT else 2 * FOLDS
        needed = -(-ENOUGH_HELD_OUT * parts // len(starts))
        folds = [turn % parts == part for part in range(min(needed, parts))]
    return [fold for fold in folds if fold.any() and not fold.all()]


def prepare(
    reviews: Reviews,
    rules: Rules,
    ngrams: bool,
    dense: tuple[DenseSet, ...],
    options: Training,
    jobs: int | None,
    progress: Progress,
) -> Dataset:
    corpus, block = read_corpus(reviews.texts, Features(rules, None, dense), jobs, progress)
    order = shuffle(corpus.fingerprints, reviews.labels, block, options.seed)
    labels, fingerprints = reviews.labels[order], corpus.fingerprints[order]
    y = targets(labels, len(reviews.classes))

    x, vocabulary = Matrix.from_dense(block[order, :0]), None
    if ngrams:
        progress("Choosing the vocabulary", None, None)
        most = MOST_WEIGHTS // max(y.shape[1], 2)
        vocabulary = Vocabulary(corpus, min_counts(len(corpus.ids)), most, jobs)
        if not vocabulary.index.width:
            raise RevsentError(
                "The reviews hold no words. Is it the wrong column? Pass --text-column."
            )
        x = vocabulary.matrix(order)

    sizes = np.bincount(labels)
    importance = (
        len(labels) / len(sizes) / sizes[labels] if options.balance else np.ones(len(labels))
    )
    problem = Problem(
        Matrix.hstack([x, Matrix.from_dense(block[order])]), y, importance, np.zeros_like(y)
    )
    folds = split(fingerprints, labels, options.validation)
    return Dataset(
        order,
        labels,
        fingerprints,
        corpus.variety[order],
        problem,
        x,
        block[order],
        folds,
        vocabulary,
        dense,
        rules,
    )
