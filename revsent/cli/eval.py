from dataclasses import replace
from typing import Annotated

import typer

from revsent.cli import ends, shared
from revsent.cli.shared import Choice, Run, Source, option
from revsent.errors import RevsentError
from revsent.report.notes import overlap_note

REPORT_MISTAKES = 10


def command(
    sources: shared.Sources,
    *,
    choice: Choice,
    mistakes: Annotated[
        int | None, option("Show the most confident errors.", metavar="N", min=0)
    ] = None,
    as_json: shared.AsJson = False,
    report: shared.ReportPath = None,
    fail_under: Annotated[
        float | None,
        option("Exit with status 1 below this accuracy, such as 0.9.", metavar="ACCURACY"),
    ] = None,
    source: Source,
    run: Run,
) -> None:
    """Measure a model on labelled reviews."""
    from revsent import api

    if fail_under is not None and not 0 <= fail_under <= 1:
        raise RevsentError(
            f"--fail-under is an accuracy from 0 to 1, such as 0.9, not {fail_under:g}."
        )
    ends.check_report(report, sources, choice)
    model = choice.load(run)
    reviews = run.read_labelled(source.open(sources), source, source.labelling(), model.classes)
    wanted = REPORT_MISTAKES if report and mistakes is None else mistakes or 0
    result = api.evaluate(model, reviews, mistakes=wanted, jobs=run.jobs)
    if overlap := overlap_note(result.trained_on):
        run.note(overlap, warning=True)
    if report:
        from revsent.report.evaluation_page import evaluation_page

        ends.write_report(
            report, evaluation_page(result, model, choice.name, reviews.places.names), run
        )
    result = replace(result, mistakes=result.mistakes[: mistakes or 0])
    if as_json:
        ends.write_json(result)
    else:
        from revsent.report.evaluation import show_evaluation

        show_evaluation(result)
    if fail_under is not None and result.accuracy < fail_under:
        run.note(f"accuracy {result.accuracy:.4f} is under {fail_under:g}", warning=True)
        raise typer.Exit(1)
