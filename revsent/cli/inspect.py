from typing import Annotated

from revsent.cli import ends, shared
from revsent.cli.shared import Choice, Run, option


def command(
    *,
    choice: Choice,
    top: Annotated[int, option("Phrases for each class (default: 12).", metavar="N", min=0)] = 12,
    as_json: shared.AsJson = False,
    run: Run,
) -> None:
    """Show what a model is and what it has learned."""
    from revsent.analysis.inspect import inspect

    model = choice.load(run)
    if as_json:
        ends.write_json(inspect(model, top))
    else:
        from revsent.report.models import show_inspection

        show_inspection(inspect(model, top))
