"""Corrections: the least change to a model by which some rows get their labels.

Such rows are no sample of the reviews, so they say nothing of the bias or of the weights' scale.
Only the weights of their own terms move, by δ, which minimises

    Σ cross-entropy(z + xδ, y) + STRENGTH · Σ cost[t] · δ[t]²

A term that is a share f of all tokens has a mean x² of f, so Σ f δ² is how far other reviews' z
move, squared. The cost therefore grows with f: rare phrases move, and common words stay.
"""

from collections import Counter
from dataclasses import replace
from math import prod

import numpy as np

from revsent.arrays import Bools, Floats, Ints
from revsent.features import Features
from revsent.features.ngrams import Ngrams
from revsent.features.terms import NEGATED
from revsent.features.vocabulary import PRIVATE_FROM, Vocabulary
from revsent.linear import metrics
from revsent.linear.logistic import Linear, Problem, probabilities, targets
from revsent.linear.matrix import Matrix
from revsent.linear.solvers import fit_lbfgs
from revsent.model import Model
from revsent.text.corpus import Corpus
from revsent.text.grammar import GAP
from revsent.texts import Texts
from revsent.training.dataset import FeatureSpec, Rows
from revsent.training.start import add

FEW_ROWS, MOST_ROWS = 50, 1000  # between these, rows are corrections if they are plainly no sample
STRENGTH = 10_000
# What a word, a pair and a triple cost, if nothing says that they are common. The values were
# chosen on six training sets.
LEAST_COST = {1: 1e-2, 2: 1e-3, 3: 1e-5}
SHORT_ROW = 7  # tokens
LESSON_COST = 2e-8  # of a new word that is a row by itself
SURE = 0.67  # the chance that each row's label must reach
ROUNDS = 20  # in each, the rows that fall short weigh twice as much


def are_corrections(model: Model, rows: Rows, spec: FeatureSpec) -> bool:
    """Whether the rows are few, have one label, or were picked because the model has them wrong."""
    same_features = model.features.ngrams and spec.ngrams and spec.dense == model.features.dense
    if len(rows.y) > MOST_ROWS or not (same_features and set(rows.classes) <= set(model.classes)):
        return False
    labels = rows.with_classes(model.classes).y.argmax(axis=1)
    if len(labels) <= FEW_ROWS or (labels == labels[0]).all():
        return True
    counts = metrics.confusion(labels, model.predict(rows.texts).winners, len(model.classes))
    return bool(metrics.balanced_accuracy(counts) < 0.6 / len(model.classes))


def _costs(terms: list[str], x: Matrix, lengths: Ints, vocabulary: Ngrams) -> Floats:
    """The cost of each column of x, whose rows have these lengths in tokens.

    A word's share of all tokens is guessed by its share of the words in the model's terms, and a
    phrase's as if each word made the next ten times as likely. A term that several of the rows
    hold is common in reviews like them.
    """
    uses = Counter(" ".join(vocabulary.names).split())
    total = uses.total()

    def cost(term: str) -> float:
        words = term.removeprefix(NEGATED).removesuffix(f" {GAP}").split()
        return LEAST_COST[len(words)] + prod(10 * uses[word] / total for word in words) / 10

    n_rows = np.bincount(x.indices)
    costs: Floats = np.array(list(map(cost, terms))) * n_rows**3

    # A word that the model lacks may still be common, if it gives no opinion. But if it is in most
    # rows, and they are short and hold few other such words, it is what they are meant to teach.
    is_word = np.array([" " not in term and term[0] != "<" for term in terms], bool)
    is_new = is_word & np.array([term not in uses for term in terms], bool)
    presence = replace(x, data=np.ones(len(x.data)))
    other_tokens = presence.T @ (lengths - 1.0) / n_rows  # a mean over the rows that hold the term
    new_words = presence.T @ (presence @ is_new.astype(float)) / n_rows
    doubt = (other_tokens / SHORT_ROW) ** 3 * (new_words * len(x) / n_rows) ** 2
    is_lesson = is_new & (other_tokens <= SHORT_ROW)
    costs[is_lesson] = np.minimum(costs, LESSON_COST + LEAST_COST[3] * doubt)[is_lesson]
    return costs


def _with_terms_of(model: Model, texts: Texts, spec: FeatureSpec) -> Model:
    """The model, with a weight of 0 for each term of these texts that it lacks."""
    # A vocabulary takes a phrase that it meets twice.
    corpus = Corpus.of(Texts.concatenate([texts, texts]), spec.rules)
    known = spec.known if len(texts) >= PRIVATE_FROM else None
    vocabulary = Vocabulary(corpus, (1, 2, 2), len(corpus.ids), 1, spec.allowed, known)
    ngrams = Ngrams(vocabulary.spell(np.arange(len(vocabulary.uses))), spec.rules)
    features, k = Features(spec.rules, ngrams, spec.dense), len(model.linear.bias)
    zeros = Linear(np.zeros((features.width, k)), np.zeros(k))
    return add(Model(model.classes, features, zeros), model, 1)


def _least_change(problem: Problem, labels: Ints) -> tuple[Floats, Bools]:
    """δ for columns of cost 1, and which rows then have their label."""
    for _ in range(ROUNDS):
        l2 = STRENGTH / problem.sample_weight.sum()
        change = fit_lbfgs(problem, l2=l2, tolerance=1e-7 * l2 / STRENGTH, fit_bias=False)
        chances = probabilities(change(problem.x) + problem.offset)
        short = chances[np.arange(len(labels)), labels] < SURE
        if not short.any():
            break
        problem = replace(problem, sample_weight=problem.sample_weight * (1 + short))
    return change.weights, chances.argmax(axis=1) == labels


def correct(model: Model, rows: Rows, spec: FeatureSpec) -> tuple[Model, Bools]:
    """The corrected model, and whether each correction holds."""
    assert model.features.ngrams
    labels = rows.with_classes(model.classes).y.argmax(axis=1)
    strings = rows.texts.strings()
    order = sorted(range(len(labels)), key=lambda row: (strings[row], labels[row]))
    texts, labels = Texts.of([strings[row] for row in order]), labels[order]

    extended = _with_terms_of(model, texts, spec)
    tokens = extended.features.tokenize(texts)
    predictions = extended.predict(texts)
    x = extended.features.blocks(tokens)[Ngrams.kind].canonical()
    columns, indices = np.unique(x.indices, return_inverse=True)
    x = replace(x, indices=indices, width=len(columns))
    terms = np.array(extended.features.names, object)[columns].tolist()
    scale = _costs(terms, x, np.diff(tokens.offsets) - 1, model.features.ngrams) ** -0.5
    x = replace(x, data=x.data * scale[indices])  # so that every column costs the same
    y = targets(labels, len(model.classes))
    change, holds = _least_change(
        Problem(x, y, rows.sample_weight[order], predictions.scores), labels
    )
    extended.linear.weights[columns] += change * scale[:, None]
    return extended, holds & predictions.known
