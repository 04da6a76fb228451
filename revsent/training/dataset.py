"""Reviews made ready to fit: as matrices, in an order of their own, and split into folds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from revsent.arrays import Bools, Floats, Ints, Keys
from revsent.errors import RevsentError, option
from revsent.features import DenseSet, Features
from revsent.features.vocabulary import Allowed, Known, Vocabulary
from revsent.linear.logistic import Linear, Problem
from revsent.linear.matrix import Matrix
from revsent.options import Training
from revsent.parallel import ordered_map
from revsent.text.corpus import Corpus, Numbering, Part
from revsent.text.rules import Rules
from revsent.texts import Texts
from revsent.training.copies import copy_keys
from revsent.training.split import make_folds, shuffle

# Is told the stage, the share of it that is done (if known) and the loss (if there is one).
Progress = Callable[[str, float | None, float | None], None]

MOST_WEIGHTS = 800_000  # of each kind of term, over all classes
MOST_TOKENS_FOR_TRIPLES = 5_000_000  # on IMDB they add 0.2 of a point, and a fifth to the time


@dataclass(frozen=True)
class Rows:
    """What `fit` is given."""

    texts: Texts
    classes: tuple[str, ...]
    y: Floats  # (n_rows, n_classes): each row adds up to 1
    sample_weight: Floats  # above 0, with a mean of 1
    groups: Ints | None  # each row's source, numbered from 0

    def with_classes(self, classes: tuple[str, ...]) -> Self:
        """The same rows, among classes that include their own."""
        y = np.zeros((len(self.y), len(classes)))
        y[:, [classes.index(name) for name in self.classes]] = self.y
        return replace(self, classes=classes, y=y)


@dataclass(frozen=True)
class FeatureSpec:
    """Which features to make of them."""

    rules: Rules
    ngrams: bool
    dense: tuple[DenseSet, ...]
    allowed: Allowed | None
    known: Known | None


@dataclass(frozen=True)
class Dataset:
    """Each array has an entry for each row, in the shuffled order."""

    order: Ints  # which of the given rows each is
    blocks: list[Matrix]  # x, as a block for each feature set: the terms first, if there are any
    y: Floats  # (n_rows, n_classes)
    sample_weight: Floats  # as given
    class_weight: Floats  # what balancing the classes multiplies that by
    lengths: Ints  # in tokens
    variety: Floats  # 1, or less for a text that only repeats itself
    fingerprints: Keys
    copy_keys: Keys
    folds: list[Bools]  # each marks the rows that it holds out
    vocabulary: Vocabulary | None
    term_scale: Floats  # (n_terms,): multiplies a term's steps
    pace: float  # multiplies every step

    def __len__(self) -> int:
        return len(self.order)

    @property
    def held_out(self) -> Ints:
        """The rows of each fold in turn."""
        return np.concatenate([self.order[:0], *map(np.flatnonzero, self.folds)])

    def problem(self, x: Matrix) -> Problem:
        y = np.asfortranarray(self.y[:, 1:] if self.y.shape[1] == 2 else self.y)
        return Problem(x, y, self.sample_weight * self.class_weight, np.zeros_like(y))


@dataclass(frozen=True)
class Fitted:
    """What either way of fitting a dataset hands back."""

    linear: Linear  # over the dataset's columns
    start_share: float  # how much of the starting model is to be added to it
    held_out: Ints  # the rows that have a held-out score
    scores: Floats  # their z, each from a model that never saw the row
    notes: dict[str, Any]  # for the model file


def min_counts(tokens: int) -> tuple[int, ...]:
    """How often a word, a pair and a triple must occur. In a small corpus every word counts."""
    if tokens < 300_000:
        return 1, 2, 3
    return (2, 3, 5) if tokens < 3_000_000 else (3, 5, 8)


def read_corpus(
    texts: Texts, spec: FeatureSpec, jobs: int | None, progress: Progress
) -> tuple[Corpus, list[Floats]]:
    """The texts' tokens and the values of each dense set, in one pass."""
    numbering, values = Numbering(spec.rules), list[list[Floats]]()

    def read(batch: Texts) -> tuple[Part, list[Floats]]:
        tokens, part = numbering.begin(batch)
        return part, [features.transform(tokens) for features in spec.dense]

    def parts() -> Iterator[Part]:
        size = Features(spec.rules, None, spec.dense).batch_bytes // 2  # to leave room for the ids
        done, batches = 0, texts.batches(size)
        for part, arrays in ordered_map(read, batches, jobs):
            values.append(arrays)
            done += len(part.lengths)
            progress("Reading the words", done / len(texts), None)
            yield part

    progress("Reading the words", 0, None)
    corpus = Corpus(numbering, parts(), len(texts.data))
    return corpus, [np.vstack(arrays) for arrays in zip(*values, strict=True)]


def group_spread(x: Matrix, groups: Ints) -> Floats:
    """Over how many groups each term's use is spread: (Σ√s)² / Σs, from 1 to the number of groups,
    where s is the term's share of a group's text. A topic word belongs to one or two."""
    roots, shares = np.zeros(x.width), np.zeros(x.width)
    for group in np.unique(groups):
        mine = x[groups == group]
        uses = mine.T @ np.ones(len(mine))
        share = uses / (uses.sum() or 1)
        roots += np.sqrt(share)
        shares += share
    return np.maximum(roots**2 / (shares + 1e-30), 1)


def balanced_weights(y: Floats, sample_weight: Floats) -> Floats:
    """A factor for each row, by which every class that occurs comes to weigh the same."""
    totals = (y * sample_weight[:, None]).sum(axis=0)
    present = totals > 0
    factors = totals.sum() / present.sum() / totals[present]
    return (y[:, present] * factors).sum(axis=1)  # type: ignore[no-any-return]


def prepare(
    rows: Rows, spec: FeatureSpec, options: Training, jobs: int | None, progress: Progress
) -> Dataset:
    corpus, arrays = read_corpus(rows.texts, spec, jobs, progress)
    keys = copy_keys(corpus)
    ties = [*(array.sum(axis=1) for array in arrays), rows.sample_weight, *rows.y.T]
    order = shuffle(keys, [*ties, corpus.fingerprints], options.seed)
    y, sample_weight = rows.y[order], rows.sample_weight[order]
    blocks = [Matrix.from_dense(array[order]) for array in arrays]

    vocabulary = None
    term_scale: Floats = np.ones(0)
    if spec.ngrams:
        progress("Choosing the vocabulary", None, None)
        longest = options.max_ngram or (3 if len(corpus.ids) < MOST_TOKENS_FOR_TRIPLES else 2)
        least = min_counts(len(corpus.ids))[:longest]
        most = MOST_WEIGHTS // y.shape[1]
        vocabulary = Vocabulary(corpus, least, most, jobs, spec.allowed, spec.known)
        if not len(vocabulary.uses):
            raise RevsentError(
                f"The reviews hold no words. Is it the wrong column? Pass {option('text_column')}."
            )
        blocks.insert(0, vocabulary.matrix(corpus, order))
        term_scale = vocabulary.step_scale()
        if rows.groups is not None:
            term_scale *= np.sqrt(group_spread(blocks[0], rows.groups[order]))

    return Dataset(
        order=order,
        blocks=blocks,
        y=y,
        sample_weight=sample_weight,
        class_weight=balanced_weights(y, sample_weight) if options.balance else np.ones(len(y)),
        lengths=np.diff(corpus.offsets)[order],
        variety=corpus.variety[order],
        fingerprints=corpus.fingerprints[order],
        copy_keys=keys[order],
        folds=make_folds(keys[order], y.argmax(axis=1), options.validation),
        vocabulary=vocabulary,
        term_scale=term_scale,
        pace=options.pace,
    )
