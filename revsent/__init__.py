"""Sentiment by logistic regression, explained word by word.

>>> import revsent
>>> revsent.load().predict("Great movie").labels.tolist()
['positive']
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from revsent.analysis.compare import Comparison
    from revsent.analysis.evaluate import Evaluation
    from revsent.analysis.explain import Explanation
    from revsent.analysis.summary import Summary
    from revsent.api import compare, evaluate, explain, featurize, load, save, summarize, train
    from revsent.errors import RevsentError
    from revsent.estimator import SentimentClassifier
    from revsent.model import Model
    from revsent.predictions import Predictions

__version__ = "0.1.0"
__all__ = [
    "Comparison",
    "Evaluation",
    "Explanation",
    "Model",
    "Predictions",
    "RevsentError",
    "SentimentClassifier",
    "Summary",
    "compare",
    "evaluate",
    "explain",
    "featurize",
    "load",
    "save",
    "summarize",
    "train",
]
_HOMES = {
    "Comparison": "analysis.compare",
    "Evaluation": "analysis.evaluate",
    "Explanation": "analysis.explain",
    "Model": "model",
    "Predictions": "predictions",
    "RevsentError": "errors",
    "SentimentClassifier": "estimator",
    "Summary": "analysis.summary",
}


def __getattr__(name: str) -> Any:
    """Names load on first use, so that `revsent --help` does not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'revsent' has no attribute {name!r}")
    value = getattr(import_module(f"revsent.{_HOMES.get(name, 'api')}"), name)
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
