"""The folders that ship inside the package."""

from importlib.resources import files
from pathlib import Path


def bundled(folder: str) -> Path:
    """Where `data` or `lexicons` is."""
    return Path(str(files(f"revsent.{folder}")))
