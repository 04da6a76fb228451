from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from revsent.cli import reading, shared, writing
from revsent.cli.reading import Source
from revsent.cli.shared import Choice, Run, flag
from revsent.errors import RevsentError
from revsent.report.notes import overlap_note

if TYPE_CHECKING:
    from revsent.model import Model

REPORT_MISTAKES = 10


def _load(choices: list[Choice], encoder: str | None, run: Run) -> list["Model"]:
    """--encoder is for the models that have one. If none has, loading says so."""
    from revsent.api import load

    models = [choice.load(run) for choice in choices]
    if encoder:
        takers = [n for n, model in enumerate(models) if "encoder" in model.features.columns()]
        for number in takers or [0]:
            models[number] = load(choices[number].path, encoder=encoder)
    return models


def command(
    sources: reading.Sources,
    *,
    model: Annotated[
        list[str] | None,
        flag(
            "A model file, or builtin, as for predict. Give two to compare them.",
            "--model",
            "-m",
            metavar="MODEL",
        ),
    ] = None,
    encoder: shared.EncoderPath = None,
    classes: Annotated[str, flag("auto, or binary to leave neutral out.", metavar="MODE")] = "auto",
    mistakes: Annotated[
        int | None, flag("Show the most confident errors.", metavar="N", min=0)
    ] = None,
    as_json: shared.AsJson = False,
    report: shared.ReportPath = None,
    fail_under: Annotated[
        float | None,
        flag("Exit with status 1 below this accuracy, such as 0.9.", metavar="ACCURACY"),
    ] = None,
    source: Source,
    run: Run,
) -> None:
    """Measure a model on labelled reviews, or compare two."""
    from revsent.analysis.compare import compare
    from revsent.analysis.evaluate import evaluate, judged_classes

    choices = [Choice(path) for path in model] if model else [Choice()]
    if len(choices) > 2:
        raise RevsentError("eval compares two models at a time. Give -m once or twice.")
    if len(choices) == 2 and (report or fail_under is not None):
        raise RevsentError("--report and --fail-under are for one model. Give -m once.")
    if fail_under is not None and not 0 <= fail_under <= 1:
        raise RevsentError(
            f"--fail-under is an accuracy from 0 to 1, such as 0.9, not {fail_under:g}."
        )
    writing.check_report(report, sources, choices[0])
    models = _load(choices, encoder, run)
    judged = judged_classes(models, classes.lower())
    reviews = source.read(source.open(sources, run), run, source.labelling(), judged)

    if len(models) == 2:
        comparison = compare(models[0], models[1], reviews, mistakes or 0, run.jobs)
        names = [choice.name for choice in choices]
        for name, each in zip(names, comparison.models, strict=True):
            if overlap := overlap_note(each.trained_on):
                run.note(f"{name}: {overlap}", warning=True)
        if as_json:
            writing.write_json(comparison)
        else:
            from revsent.report.evaluation import show_comparison

            show_comparison(comparison, names)
        return

    wanted = REPORT_MISTAKES if report and mistakes is None else mistakes or 0
    result = evaluate(models[0], reviews, wanted, run.jobs)
    if overlap := overlap_note(result.trained_on):
        run.note(overlap, warning=True)
    if report:
        from revsent.analysis.inspect import phrases_in
        from revsent.report.evaluation_page import evaluation_page

        phrases = phrases_in(models[0], reviews.texts)
        page = evaluation_page(result, phrases, choices[0].name, reviews.places.names)
        writing.write_report(report, page, run)
    result = replace(result, mistakes=result.mistakes[: mistakes or 0])
    if as_json:
        writing.write_json(result)
    else:
        from revsent.report.evaluation import show_evaluation

        show_evaluation(result)
    if fail_under is not None and result.accuracy < fail_under:
        run.note(f"accuracy {result.accuracy:.4f} is under {fail_under:g}", warning=True)
        raise typer.Exit(1)
