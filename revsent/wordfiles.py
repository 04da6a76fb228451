"""The lists of words that summaries need, which ship in lexicons/."""

import unicodedata
from importlib.resources import files


def lines_of(*path: str) -> list[str]:
    """Without comments and blank lines."""
    lines = files("revsent.lexicons").joinpath(*path).read_text("utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


def folded(text: str) -> str:
    """In lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return unicodedata.normalize("NFC", bare)
