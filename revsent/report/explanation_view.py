"""An explanation in a notebook."""

from revsent.analysis.explain import Explanation
from revsent.report.pages import SCALE, render
from revsent.report.tints import tinted

MOST_CHARACTERS, MOST_TERMS = 3000, 10


def notebook_frame(why: Explanation) -> str:
    shown = why.contributions[:MOST_TERMS]
    return render(
        "explanation.html",
        why=why,
        pieces=tinted(why, MOST_CHARACTERS),
        shown=shown,
        rest=why.z - why.bias - sum(value for _, value in shown),
        heaviest=max((abs(value) for _, value in shown), default=0) or 1,
        bad=SCALE[0],
        good=SCALE[-1],
    )
