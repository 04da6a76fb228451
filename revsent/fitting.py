"""What `training.fit` needs from outside: word lists, an encoder, and a built-in model."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from revsent.builtin import Multilingual, builtin_model, languages_of, model_for, public_words
from revsent.classes import POLARITIES
from revsent.errors import RevsentError, listed, option
from revsent.features import DenseSet
from revsent.features.counts import Counts
from revsent.languages import ENGLISH, LANGUAGES
from revsent.model import Model
from revsent.options import BUILTIN, DEFAULT_ENCODER, FEATURE_SETS, Classes, Labelling, Training
from revsent.text.rules import rules_for
from revsent.texts import Texts

if TYPE_CHECKING:
    from revsent.training.dataset import Progress
    from revsent.training.start import Origin

PathLike = str | os.PathLike[str]
Start = Model | str | None  # a model, "scratch", or None for the built-in one where it helps


def several(value: Any) -> list[Any]:
    """None, one value or many, as a list."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return list(value)
    return [] if value is None else [value]


def make_counts(
    lexicon: PathLike | Sequence[PathLike] = (), min_word_length: int | None = None
) -> Counts:
    from revsent.io.read.lexicons import read_lexicon

    positive, negative = read_lexicon(list(map(os.fspath, several(lexicon))))
    return Counts(positive, negative, min_word_length or 1, longest_match=True)


def _feature_kinds(features: str | Sequence[str] | None, start: Model | None) -> set[str]:
    usual = [each.kind for each in start.features.sets] if start else ["ngrams"]
    kinds = set(map(str.strip, ",".join(several(features) or usual).lower().split(",")))
    if unknown := kinds - set(FEATURE_SETS):
        raise RevsentError(
            f"{option('features')}: {listed(sorted(unknown))} is not one of "
            f"{', '.join(FEATURE_SETS)}."
        )
    return kinds


def _start_in(language: str | None, origin: Origin) -> Origin | None:
    """The one language's model that a multilingual start stands for."""
    start = origin.model
    if not isinstance(start, Multilingual):
        return origin
    if origin.name == BUILTIN:
        is_wanted = language or origin.required
        return replace(origin, model=model_for(language or ENGLISH)) if is_wanted else None
    if language and language not in start.own_languages:
        raise RevsentError(
            f"These reviews read as {LANGUAGES[language]}, and the starting model was corrected in "
            f"another language. Pass {option('start', BUILTIN)} and keep a model for each "
            "language, or put lone words in a sentence."
        )
    return replace(origin, model=start.plain)


def _fit_in_language(texts: Texts, *labels: Any, origin: Origin | None, **keywords: Any) -> Model:
    """`training.fit`, with the rules and the built-in model of most of the texts' language."""
    from revsent.training import fit

    languages = languages_of(texts)
    language = languages[0] if languages and languages[0] in LANGUAGES else None
    rules, known = rules_for(language), partial(public_words, language)
    own_origin = _start_in(language, origin) if origin else None
    model = fit(texts, *labels, rules=rules, origin=own_origin, known=known, **keywords)
    if origin and isinstance(origin.model, Multilingual) and "corrected" in model.training:
        # Corrections must not cost the model the languages that they do not touch.
        earlier = set() if origin.name == BUILTIN else origin.model.own_languages
        return Multilingual.of(model, {*earlier, *languages})
    return model


def _dense_sets(
    kinds: set[str],
    start: Model | None,
    lexicon: PathLike | Sequence[PathLike] | None,
    min_word_length: int | None,
    encoder: PathLike | None,
) -> tuple[DenseSet, ...]:
    """The dense sets asked for, and any that the starting model has."""
    sets: dict[str, DenseSet] = {each.kind: each for each in start.features.dense} if start else {}
    for name, value, kind in (
        ("lexicon", lexicon, "counts"),
        ("min_word_length", min_word_length, "counts"),
        ("encoder", encoder, "encoder"),
    ):
        if value and kind in sets:
            raise RevsentError(f"{option(name)} cannot change the starting model's {kind}.")
        if value and kind not in kinds:
            raise RevsentError(f"{option(name)} needs {option('features', kind)}.")
    if "counts" in kinds - set(sets):
        sets["counts"] = make_counts(lexicon or (), min_word_length)
    if "encoder" in kinds - set(sets):
        from revsent.features.encoder import Encoder

        sets["encoder"] = Encoder.fetch(os.fspath(encoder or DEFAULT_ENCODER))
    return tuple(sets[kind] for kind in FEATURE_SETS if kind in sets)


def kept_classes(start: Start, labelling: Labelling) -> tuple[str, ...] | None:
    """A starting model's stars, or names of its own, are what new labels are read as."""
    is_told = labelling.classes != Classes.AUTO or labelling.positive or labelling.negative
    if isinstance(start, Model) and not is_told and not set(start.classes) <= set(POLARITIES):
        return start.classes
    return None


def fitter(
    *,
    start: Start = None,
    features: str | Sequence[str] | None = None,
    lexicon: PathLike | Sequence[PathLike] | None = None,
    min_word_length: int | None = None,
    encoder: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress = lambda *_: None,
    **options: Any,
) -> partial[Model]:
    """`training.fit`, given the model, word lists and encoder that these keywords name."""
    from revsent.training.start import Origin

    given = {name: np.asarray(value).item() for name, value in options.items() if value is not None}
    training = Training(**given)
    earlier = start if isinstance(start, Model) else None
    origin = Origin(earlier, required=True) if earlier else None
    kinds = _feature_kinds(features, earlier)
    if start is None and "ngrams" in kinds and not training.by_the_book:
        origin = Origin(builtin_model(), required=False)
    return partial(
        _fit_in_language,
        options=training,
        ngrams="ngrams" in kinds,
        dense=_dense_sets(kinds, earlier, lexicon, min_word_length, encoder),
        origin=origin,
        jobs=jobs,
        progress=progress,
    )
