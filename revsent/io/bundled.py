"""The folders that ship inside the package."""

import importlib
from pathlib import Path


def bundled(folder: str) -> Path:
    """Where `data` or `lexicons` is. importlib.resources would add 10 ms to every start."""
    try:
        return Path(importlib.import_module(f"revsent.{folder}").__path__[0])
    except ModuleNotFoundError:  # run from a checkout, where they stand beside the package
        return Path(__file__).parents[2] / folder
