"""scikit-learn's estimator protocol, as a thin face on the one `fit`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from revsent import api
from revsent.arrays import Floats, Ints
from revsent.errors import RevsentError, quoted
from revsent.fitting import PathLike, fitter
from revsent.linear.logistic import softmax
from revsent.model import Model
from revsent.options import Classes, Labelling
from revsent.texts import as_strings, as_texts


def _as_classes(labels: NDArray[Any]) -> tuple[tuple[str, ...], Ints]:
    """Classes for these distinct labels, and each one's number. They are named as `train` names
    them where that keeps them all apart, so that the built-in model can be started from."""
    written = as_strings(labels, "y")
    with suppress(RevsentError):  # here a label may be anything at all
        reviews = api.labelled(written, written, Labelling(Classes.KEEP), None)
        if len(reviews) == len(reviews.classes) == len(written):
            return reviews.classes, reviews.labels
    return tuple(written), np.arange(len(written))


@dataclass(eq=False, kw_only=True)
class SentimentClassifier:
    """A classifier of raw texts. Its parameters are the keywords of `revsent.train`.

    Every distinct label is a class, and every text gets one: there is no `unknown`.
    After `fit`, `model_` is an ordinary model, to save or explain.
    """

    start: Model | PathLike | None = None
    features: str | Sequence[str] | None = None
    lexicon: PathLike | Sequence[PathLike] | None = None
    min_word_length: int | None = None
    encoder: PathLike | None = None
    balance: bool = False
    penalty: str | None = None
    strength: float | None = None
    solver: str = "auto"
    learning_rate: float | None = None
    epochs: int | None = None
    validation: float | None = None
    seed: int = 0
    max_ngram: int | None = None
    max_terms: int | None = None
    jobs: int | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        for name, value in params.items():
            if name not in self.get_params():
                raise RevsentError(f"SentimentClassifier has no parameter {quoted(name)}.")
            setattr(self, name, value)
        return self

    def fit(self, texts: api.Column, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        labels = np.asarray(y)
        if labels.ndim != 1 or "" in as_strings(labels, "y"):
            raise RevsentError("y must be one column, with a label for each text.")
        distinct, places = np.unique(labels, return_inverse=True)
        classes, numbers = _as_classes(distinct)
        params = self.get_params()
        params["start"] = api.load_start(self.start)
        fit = fitter(**params)
        self.model_ = fit(as_texts(texts), numbers[places], sample_weight, classes=classes)
        self.classes_ = distinct
        self._columns = [self.model_.classes.index(classes[number]) for number in numbers]
        return self

    def _scores(self, texts: api.Column) -> Floats:
        """A column for each of `classes_`."""
        if not hasattr(self, "model_"):
            raise RevsentError("This SentimentClassifier is not fitted yet. Call fit first.")
        scores = self.model_.predict(texts, jobs=self.jobs).scores
        if scores.shape[1] == 1:
            scores = np.hstack([np.zeros_like(scores), scores])
        return scores[:, self._columns]

    def decision_function(self, texts: api.Column) -> Floats:
        """z toward `classes_[1]` for two classes, else (n_texts, n_classes)."""
        scores = self._scores(texts)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, texts: api.Column) -> Floats:
        return softmax(self._scores(texts))

    def predict(self, texts: api.Column) -> NDArray[Any]:
        winners = self._scores(texts).argmax(axis=1)
        return np.asarray(self.classes_[winners])

    def score(self, texts: api.Column, y: ArrayLike, sample_weight: Any = None) -> float:
        """The accuracy."""
        return float(np.average(self.predict(texts) == np.asarray(y), weights=sample_weight))

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it is there to import."""
        from sklearn import utils  # type: ignore[import-untyped]

        return utils.Tags(
            estimator_type="classifier",
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags(),
            input_tags=utils.InputTags(one_d_array=True, two_d_array=False, string=True),
        )
