"""Users' text is shown, never obeyed."""

import re

# Control characters, and those that reorder or break a line.
_ACTIVE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str, keep: str = "") -> str:
    """The text with anything that a terminal would act on spelled out, as in \\x1b."""
    return _ACTIVE.sub(lambda match: match[0] if match[0] in keep else ascii(match[0])[1:-1], text)
