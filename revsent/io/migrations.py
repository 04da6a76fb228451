"""Bringing a model file from a released format up to the present one."""

from typing import Any

_NEGATED_VERBS = (
    "ain't aren't can't couldn't didn't don't doesn't hadn't hasn't haven't isn't mustn't needn't "
    "shouldn't wasn't weren't won't wouldn't"
)
_CONTRACTIONS = f"{_NEGATED_VERBS} i'm i've that's there's they're what's you're you've"


def _format_1_rules() -> dict[str, Any]:
    """Format 1 had no rules of its own: these were the tokenizer's, whatever the language."""
    spellings = {word: [word.replace("'", "")] for word in _CONTRACTIONS.split()}
    spellings["can't"].append("cannot")
    negators = "not no never nothing none nobody nowhere neither nor without hardly barely"
    return {
        "sentence_ends": ". ! ? ;",
        "contrasts": "but however",
        "pauses": ", : ( ) because though although except",
        "negators": f"{negators} {_NEGATED_VERBS}",
        "negator_reach": 4,
        "spellings": spellings,
    }


def migrate(document: dict[str, Any]) -> dict[str, Any]:
    if document["format"] == 1:
        document = document | {"format": 2, "rules": _format_1_rules()}
    return document
