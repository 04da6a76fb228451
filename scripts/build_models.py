"""Rebuild the built-in models and the language chooser from the `train` files of a data folder.

    python scripts/build_models.py DATA
    python scripts/build_models.py DATA --only de,nl
    python scripts/build_models.py DATA --only en --leave-out apps,dynasent

The last form saves nothing. It measures on sources that neither the model nor its teachers saw,
which is how the settings here were chosen.
"""

import argparse
from pathlib import Path

import numpy as np
from builder import Builder
from chooser import build_chooser
from public_data import ROOT, has_neutral, read, sources_of

import revsent
from revsent.languages import LANGUAGES
from revsent.model import Model


def report(model: Model, data: Path, source: str) -> None:
    texts, chances = zip(*read(data, source)[:10_000], strict=True)
    predictions, sides = model.predict(texts), np.sign(np.array(chances) - 0.5)
    recalls = [np.mean(np.sign(predictions.z[sides == side]) == side) for side in (-1, 1)]
    line = f"{source:28}positive against negative {np.mean(recalls):.1%}"
    if has_neutral(source):
        recalls = [np.mean(predictions.winners[sides == side] == side + 1) for side in (-1, 0, 1)]
        print(f"{line}, three classes {np.mean(recalls):.1%}")
    else:
        print(f"{line}, called neutral {np.mean(predictions.winners[sides != 0] == 1):.1%}")


def main() -> None:
    def names(given: str) -> list[str]:
        return given.split(",")

    style = argparse.RawTextHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=style)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", type=names, default=["chooser", *LANGUAGES])
    parser.add_argument("--leave-out", type=names, default=[])
    arguments = parser.parse_args()
    data, left_out = arguments.data, arguments.leave_out
    if "chooser" in arguments.only and not left_out:
        build_chooser(data)
    builder = Builder(data, left_out)
    for language in (language for language in LANGUAGES if language in arguments.only):
        model = builder.build(language)
        for source in set(left_out) & set(sources_of(data, language)):
            report(model, data, source)
        if not left_out:
            revsent.save(model, ROOT / "data" / f"{language}.json")
            print(language, model, flush=True)


if __name__ == "__main__":
    main()
