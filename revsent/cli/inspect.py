from typing import Annotated

from typer import Argument

from revsent.cli import shared, writing
from revsent.cli.shared import Choice, Run, flag


def command(
    words: Annotated[
        list[str] | None,
        Argument(metavar="[WORD]...", help="Words to look up.", show_default=False),
    ] = None,
    *,
    choice: Choice,
    top: Annotated[
        int, flag("Phrases for each class or word (default: 12).", metavar="N", min=0)
    ] = 12,
    as_json: shared.AsJson = False,
    run: Run,
) -> None:
    """Show what a model is and what it has learned, or the weights of some words."""
    from revsent.analysis.inspect import inspect, look_up

    model = choice.load(run)
    if words:
        entries = [look_up(model, word, top) for word in words]
        if as_json:
            writing.write_json({"words": entries})
        else:
            from revsent.report.models import show_entries

            show_entries(entries, model.classes)
    elif as_json:
        writing.write_json(inspect(model, top))
    else:
        from revsent.report.models import show_inspection

        show_inspection(inspect(model, top))
