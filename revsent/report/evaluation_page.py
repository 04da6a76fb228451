"""An evaluation as one self-contained page."""

from collections.abc import Sequence

from revsent.analysis.evaluate import Evaluation
from revsent.analysis.inspect import Phrase
from revsent.report import notes
from revsent.report.pages import colours_of, render
from revsent.report.tints import tinted


def evaluation_page(
    result: Evaluation, phrases: dict[str, list[Phrase]], model_name: str, sources: Sequence[str]
) -> str:
    weights = [abs(phrase.weight) for found in phrases.values() for phrase in found]
    return render(
        "evaluation.html",
        result=result,
        sources=sources,
        model_name=model_name,
        colours=colours_of(list(result.classes)),
        reliability=[(each.confidence, each.accuracy) for each in result.reliability],
        phrases=phrases,
        heaviest=max(weights, default=0),
        notes=notes,
        tinted=tinted,
    )
