import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Annotated

from revsent.cli import shared
from revsent.cli.shared import DEFAULT_MODEL, Run, Source, option
from revsent.options import DEFAULT_ENCODER, Classes, Penalty, Solver


def _progress(run: Run) -> AbstractContextManager[Callable[..., None]]:
    if run.quiet or not sys.stderr.isatty():
        return nullcontext(lambda *_: None)
    from revsent.report.models import progress_bar

    return progress_bar()


def command(
    sources: shared.Sources,
    output: Annotated[
        str,
        option(f"Where to save it (default: {DEFAULT_MODEL}).", "--output", "-o", metavar="MODEL"),
    ] = DEFAULT_MODEL,
    start: Annotated[
        str | None,
        option(
            "builtin, scratch or a model file (default: builtin where it helps).",
            "--from",
            metavar="MODEL",
        ),
    ] = None,
    classes: Annotated[
        Classes,
        option("auto, binary, or keep for a class a label.", metavar="MODE", case_sensitive=False),
    ] = Classes.AUTO,
    features: Annotated[
        str | None, option("Some of ngrams, counts and encoder (default: ngrams).", metavar="A,B")
    ] = None,
    lexicon: shared.Lexicon = None,
    min_word_length: shared.MinWordLength = None,
    encoder: Annotated[
        str | None,
        option(f"A hub name or a folder (default: {DEFAULT_ENCODER}).", metavar="NAME|DIR"),
    ] = None,
    balance: Annotated[bool, option("Weigh the classes equally.", "--balance")] = False,
    penalty: Annotated[
        Penalty | None, option("l2, l1 or none.", metavar="KIND", case_sensitive=False)
    ] = None,
    strength: Annotated[
        float | None, option("The penalty's strength (default: chosen).", metavar="X")
    ] = None,
    solver: Annotated[
        Solver,
        option("auto, or gd for textbook gradient descent.", metavar="NAME", case_sensitive=False),
    ] = Solver.AUTO,
    learning_rate: Annotated[
        float | None, option("gd's step (default: a safe one).", metavar="X")
    ] = None,
    epochs: Annotated[int | None, option("gd's steps (default: 200).", metavar="N")] = None,
    validation: Annotated[
        float | None, option("The share of rows held out for the score.", metavar="SHARE")
    ] = None,
    seed: Annotated[int, option("Seeds the order and the split (default: 0).", metavar="N")] = 0,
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
    kept = kept_classes(earlier, classes)
    reviews = run.read_labelled(source.open(sources), source, source.labelling(classes), kept)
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

        show_training(model, output)
