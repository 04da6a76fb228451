"""One language's built-in model, from two fits: z for positive against negative, and u for an
opinion against none. Its classes score u - z/2, 0 and u + z/2, so a review is neutral where
u + |z|/2 < 0.
"""

from collections import Counter
from collections.abc import Collection
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import training_rows
from examples import examples
from neutrality import UNSPACED, redactor, word_filter
from projection import Projection, common_words
from public_data import read, sources_of
from teacher import Teacher
from training_rows import Row

from revsent.bloom import BloomFilter
from revsent.classes import POLARITIES
from revsent.features import Features
from revsent.features.ngrams import Ngrams
from revsent.features.terms import NEGATED
from revsent.features.vocabulary import Vocabulary
from revsent.languages import LANGUAGES
from revsent.linear.logistic import Linear
from revsent.model import Model
from revsent.options import Training
from revsent.text.corpus import Corpus
from revsent.text.rules import rules_for
from revsent.text.tokens import Tokens
from revsent.texts import Texts
from revsent.training import fit


class Settings(NamedTuple):
    terms: int  # more add a tenth of a point, and slow every start
    opinion_terms: int
    pace: float
    projected: float  # how much of its projected weight a word gets that no review uses
    opinion_lean: float  # sets how often a rated review is called neutral
    sharpness: float  # soft labels and short steps leave a model this much too unsure


ENGLISH = Settings(64_000, 15_000, 0.22, 1.2, -0.25, 1.3)
OTHERS = Settings(50_000, 3000, 0.6, 1.6, 0.0, 1.15)
BY_CHARACTER = Settings(70_000, 3000, 0.6, 0.6, 0.0, 1.15)
SEEDS = 2  # fits that are averaged, which evens out the noise of SGD
TAUGHT = 500  # uses at which a word has half of its projected weight left
ELSEWHERE = 200_000  # over its rank, the uses that a word is expected to have in other reviews
OPINION_SCALE = 0.6
HEAVIEST = 12  # a heavier weight comes from one review that repeats a rare word
Weights = dict[str, float]  # by term, with the bias under ""


def settings_of(language: str) -> Settings:
    if language == "en":
        return ENGLISH
    return BY_CHARACTER if language in UNSPACED else OTHERS


def longest_term(language: str) -> int:
    return 3 if language in UNSPACED else 2


def terms_of(words: list[str], language: str) -> list[str]:
    """Each word as a vocabulary writes it: folded, and in Chinese a character at a time."""
    tokens = Tokens(Texts.of(words), rules_for(language))
    spelled = tokens.spelled(np.arange(len(tokens)))
    return [" ".join(spelled[start : end - 1]) for start, end in pairwise(tokens.offsets.tolist())]


class Builder:
    def __init__(self, data: Path, left_out: Collection[str]) -> None:
        self.data, self.left_out = data, left_out

    def sources(self, language: str) -> list[str]:
        return [name for name in sources_of(self.data, language) if name not in self.left_out]

    @cache  # noqa: B019 - there is one builder
    def rows(self, language: str) -> training_rows.Rows:
        sources, redact = self.sources(language), redactor(self.data, language)
        if language == "en":
            return training_rows.english_rows(self.data, sources, Teacher(self.data, self.left_out))
        polarity, opinion = training_rows.other_rows(self.data, sources, language)
        polarity = [row._replace(text=redact(row.text)) for row in polarity]
        return polarity, [row._replace(text=redact(row.text)) for row in opinion]

    def fit(self, rows: list[Row], language: str, most: int, pace: float, seed: int = 0) -> Weights:
        texts, targets, weights, sources = zip(*rows, strict=True)
        model = fit(
            Texts.of(texts),
            np.column_stack([1 - np.array(targets), targets]),
            weights,
            classes=("no", "yes"),
            options=Training(
                max_ngram=longest_term(language), max_terms=most, pace=pace, seed=seed
            ),
            rules=rules_for(language),
            groups=sources,
            allowed=word_filter(self.data, language),
        )
        return dict(zip(model.features.names, model.weights.tolist(), strict=True)) | {
            "": model.bias
        }

    def polarity(self, language: str, more: list[Row], seed: int = 0) -> Weights:
        return self.fit(
            self.rows(language)[0] + more, language, 500_000, settings_of(language).pace, seed
        )

    @cache  # noqa: B019 - there is one builder
    def uses(self, language: str) -> dict[str, int]:
        """How often the rows use each term, counted as `fit` counts."""
        corpus = Corpus.of(
            Texts.of([row.text for row in self.rows(language)[0]]), rules_for(language)
        )
        vocabulary = Vocabulary(corpus, (1, 2, 2)[: longest_term(language)], 2_000_000, None)
        names = vocabulary.spell(np.arange(len(vocabulary.uses)))
        return dict(zip(names, vocabulary.uses.tolist(), strict=True))

    @cache  # noqa: B019 - there is one builder
    def taught(self, language: str) -> Weights:
        """The weights of common words under a first model, which knows only what its rows teach."""
        weights, words = self.polarity(language, []), common_words(language)
        uses, pairs = self.uses(language), zip(words, terms_of(words, language), strict=True)
        return {
            word: weights[term]
            for word, term in pairs
            if term in weights and uses.get(term, 0) >= 50
        }

    @cached_property
    def projection(self) -> Projection:
        targets = {}
        for language in reversed(LANGUAGES):
            common = set(common_words(language))
            if language not in UNSPACED:
                say, taught = 1 if language == "en" else 0.5, self.taught(language)
                targets |= {word: (np.clip(z, -5, 5), say) for word, z in taught.items()}
            for tone, z in (("positive", 3), ("negative", -3)) if language != "en" else ():
                targets |= {word: (z, 1) for word in examples(language)[tone] if word in common}
        return Projection(targets)

    def with_projected(self, weights: Weights, projected: Weights, language: str) -> Weights:
        """The less the reviews use a word, the more of its weight comes from its vector."""
        allowed, redact = word_filter(self.data, language), redactor(self.data, language)
        words = [word for word, z in projected.items() if z and redact(word) == word]
        by_term = dict(reversed(list(zip(terms_of(words, language), words, strict=True))))
        weights, uses = dict(weights), self.uses(language)
        for term, word in by_term.items():
            if 0 < len(term.split()) <= 2 * longest_term(language) - 3 and all(
                map(allowed, term.split())
            ):
                share = settings_of(language).projected * TAUGHT / (TAUGHT + uses.get(term, 0))
                weights[term] = weights.get(term, 0) + share * projected[word]
        return weights

    def strongest(self, weights: Weights, language: str) -> list[str]:
        """The terms that matter most, by falling use. A word counts as used as much as its language
        uses it, since other reviews will be about other things."""
        uses, words = Counter(self.uses(language)), common_words(language)
        for rank, term in enumerate(terms_of(words, language)):
            uses[term] += ELSEWHERE / (rank + 100)
            uses[NEGATED + term] += ELSEWHERE / (rank + 100)
        worth = {term: abs(z) * (uses[term] + 3) ** 0.5 for term, z in weights.items() if term}
        kept = sorted(worth, key=lambda term: -worth[term])[: settings_of(language).terms]
        return sorted(kept, key=lambda term: -uses[term])

    def build(self, language: str) -> Model:
        settings, projected = settings_of(language), self.projection(language)
        negations = []
        if language not in UNSPACED:
            strong = {word: 2 * z for word, z in projected.items()} | self.taught(language)
            negations = training_rows.negation_rows(language, strong)
        fits = [self.polarity(language, negations, seed) for seed in range(SEEDS)]
        mean = {term: sum(each.get(term, 0) for each in fits) / SEEDS for term in fits[0]}
        z = self.with_projected(mean, projected, language)
        u = self.fit(self.rows(language)[1], language, settings.opinion_terms, 0.5)
        names = list(dict.fromkeys([*self.strongest(z, language), *filter(None, u)]))
        if language in UNSPACED:  # a name may also be met with spaces in it
            redact = redactor(self.data, language)
            names = [name for name in names if "@" not in redact(name.replace(" ", ""))]

        pairs = np.array(
            [(z.get(name, 0), OPINION_SCALE * u.get(name, 0)) for name in [*names, ""]]
        )
        pairs[-1, 1] += settings.opinion_lean
        scores = (
            settings.sharpness * pairs.clip(-HEAVIEST, HEAVIEST) @ [[-0.5, 0, 0.5], [1, 0, 1]]
        ).round(2)
        rules = rules_for(language)
        features = Features(rules, Ngrams(names, rules))

        reviews = [text for source in self.sources(language) for text, _ in read(self.data, source)]
        batches = map(features.tokenize, Texts.of(reviews).batches())
        seen = BloomFilter.of(np.concatenate([tokens.fingerprints() for tokens in batches]))
        about = (
            f"A general {LANGUAGES[language]} model, from public reviews and model-labelled text."
        )
        linear = Linear(np.asfortranarray(scores[:-1]), scores[-1])
        return Model(POLARITIES, features, linear, {"about": about, "rows": len(reviews)}, seen)
