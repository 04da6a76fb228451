import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Annotated

from revsent.cli import reading, shared
from revsent.cli.reading import Source
from revsent.cli.shared import DEFAULT_MODEL, Run, flag
from revsent.errors import counted
from revsent.options import DEFAULT_ENCODER, Classes, Penalty, Solver

if TYPE_CHECKING:
    from revsent.model import Model

MISSED = 0.7  # a recall


def _progress(run: Run) -> AbstractContextManager[Callable[..., None]]:
    if run.quiet or not sys.stderr.isatty():
        return nullcontext(lambda *_: None)
    from revsent.report.models import progress_bar

    return progress_bar()


def _next_step(model: "Model") -> str:
    """The one thing that the figures of a model just trained call for."""
    from revsent.linear.metrics import wilson

    notes, held = model.training, model.training.get("held_out")
    if "corrected" in notes:
        if failed := notes["rows"] - notes["corrected"]:
            return (
                f"{counted(failed, 'correction')} could not be made. Look for a text with two "
                "labels, or with only codes and punctuation."
            )
        return "Every correction holds."
    if not held:
        return "There is no score, since no new rows were held out. Measure it with revsent eval."
    sizes = notes["class_rows"]
    present = [number for number, size in enumerate(sizes) if size]
    rarest = min(present, key=sizes.__getitem__)
    recall, is_rare = held["recall"][rarest], 2 * sizes[rarest] <= max(sizes)
    if is_rare and not notes["balance"] and recall < min(MISSED, max(held["recall"]) - 0.2):
        return (
            f"It finds only {recall:.0%} of the reviews that are {model.classes[rarest]}. To find "
            "more, train again with --balance."
        )
    score, baseline = held["accuracy"], held["baseline_accuracy"]
    if notes["balance"]:
        score, baseline = held["balanced_accuracy"], 1 / len(present)
    if wilson(score * held["rows"], held["rows"])[0] <= baseline:
        return "It does not clearly beat the baseline. Label more reviews, and train again."
    return "Check it on other reviews with revsent eval."


def command(
    sources: reading.Sources,
    output: Annotated[
        str,
        flag(f"Where to save it (default: {DEFAULT_MODEL}).", "--output", "-o", metavar="MODEL"),
    ] = DEFAULT_MODEL,
    start: Annotated[
        str | None,
        flag(
            "builtin, scratch or a model file (default: builtin where it helps).",
            "--from",
            metavar="MODEL",
        ),
    ] = None,
    classes: Annotated[
        Classes,
        flag("auto, binary, or keep for a class a label.", metavar="MODE", case_sensitive=False),
    ] = Classes.AUTO,
    features: Annotated[
        str | None, flag("Some of ngrams, counts and encoder (default: ngrams).", metavar="A,B")
    ] = None,
    lexicon: shared.Lexicon = None,
    min_word_length: shared.MinWordLength = None,
    encoder: Annotated[
        str | None,
        flag(f"A hub name or a folder (default: {DEFAULT_ENCODER}).", metavar="NAME|DIR"),
    ] = None,
    balance: Annotated[bool, flag("Weigh the classes equally.", "--balance")] = False,
    penalty: Annotated[
        Penalty | None, flag("l2, l1 or none.", metavar="KIND", case_sensitive=False)
    ] = None,
    strength: Annotated[
        float | None, flag("The penalty's strength (default: chosen).", metavar="X")
    ] = None,
    solver: Annotated[
        Solver,
        flag("auto, or gd for textbook gradient descent.", metavar="NAME", case_sensitive=False),
    ] = Solver.AUTO,
    learning_rate: Annotated[
        float | None, flag("gd's step (default: a safe one).", metavar="X")
    ] = None,
    epochs: Annotated[int | None, flag("gd's steps (default: 200).", metavar="N")] = None,
    validation: Annotated[
        float | None, flag("The share of rows held out for the score.", metavar="SHARE")
    ] = None,
    seed: Annotated[int, flag("Seeds the order and the split (default: 0).", metavar="N")] = 0,
    *,
    source: Source,
    run: Run,
) -> None:
    """Train a model on labelled reviews. It needs no tuning."""
    from revsent import api
    from revsent.fitting import kept_classes
    from revsent.io.model_file import check_replaceable

    check_replaceable(output, [*sources, *(lexicon or ()), *filter(None, [start])])
    earlier = api.load_start(start)
    labelling = source.labelling(classes)
    kept = kept_classes(earlier, labelling)
    reviews = source.read(source.open(sources, run), run, labelling, kept)
    with _progress(run) as progress:
        model = api.train(
            reviews,
            start=earlier,
            features=features,
            lexicon=lexicon,
            min_word_length=min_word_length,
            encoder=encoder,
            balance=balance,
            penalty=penalty,
            strength=strength,
            solver=solver,
            learning_rate=learning_rate,
            epochs=epochs,
            validation=validation,
            seed=seed,
            jobs=run.jobs,
            progress=progress,
        )
    api.save(model, output)
    if not run.quiet:
        from revsent.report.models import show_training

        show_training(model, output, _next_step(model))
