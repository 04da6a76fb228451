"""Contact details are hidden in whatever a report quotes, since a report is for sending on.

Each hidden letter or digit becomes one •, so positions in a text still hold afterwards.
"""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from revsent.analysis.explain import Explanation

_EMAIL = r"[\w.+%'-]{1,64}(?:[@＠]| ?[(\[]at[)\]] ?| @ )[\w-]{1,63}(?:\.[\w-]{1,63})+"
_DATE = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)?\d\d|(?:19|20)\d\d ?[-–/] ?20\d\d)"
)
_NUMBER = r"\d(?:[\s()./‐-―−－-]{0,3}\d){6,}|\d{6}"
_LAST_DIGITS = r"(?:(?<=ending in )|(?<=ending )|(?<=ends in )|(?<=[x*]{3})|(?<=[x*]{3}[ -]))\d{4}"
# Five digits among letters, as in a parcel's number. A product's name seldom has more than four.
_CODE = r"(?<![a-z\d])(?=(?:[a-z]{0,9}\d){5})(?=\d{0,30}[a-z])[a-z\d]{8,}"

_HOUSE = r"\d{1,5}[a-z]?(?:[-/]\d{1,4})?"
_NAME = r"(?-i:[^\W\d_a-zа-я])[\w'’.-]{0,30}"  # capitalised
_WORD = r"(?!(?:the|an?|on|of|to|in|for|off|and|\w*(?:min|hour|mile|star|day|year)\w*)\b)[\w'’.]+"
_STREETS = (
    rf"{_HOUSE},? (?:{_WORD} ){{1,3}}(?:street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd)\b",
    rf"(?:(?<=\bat )|(?<=address is )){_HOUSE} (?:{_WORD} ){{1,2}}(?:drive|close|court|way)\b",
    # These are everyday words as well, so they need capitals: `1 hard drive` is no address.
    rf"{_HOUSE},? (?:{_NAME} ){{1,3}}(?-i:(?=[A-Z]))(?:drive|dr|way|court|ct|place|pl|close|terrace"
    r"|crescent|square|gardens|grove|circle|parkway|highway|row|mews|hill|walk|trail)\b",
    rf"(?:{_NAME} (?=str))?(?:[\w-]{{0,30}}(?:stra(?:ß|ss)e|str\.|straat|gracht|allee|gasse)"
    rf"|{_NAME}(?:weg|platz|damm|ufer|laan|plein|kade)) ?{_HOUSE}",
    rf"{_HOUSE}(?: bis)?,? (?:rue|avenue|boulevard|bd|allée|impasse|chemin|quai) "
    r"(?:(?:de|du|des|la) ){0,2}[\w'’-]+" + rf"(?: {_NAME}){{0,2}}",
    r"(?:calle|avenida|avda\.|av\.|plaza|paseo|rua|travessa|(?-i:Via)|viale|piazza|corso|ul\.|ulic[aey]"
    r"|al\.|улиц[аеы]|ул\.|проспекте?|jalan|jl\.) ?(?:(?:d[aeio]s?|del|della|la|las|los) ){0,2}"
    rf"(?:{_NAME},? (?:d[aeio]s? )?){{1,4}}(?:(?:n[oº°]\.?|д\.|дом) ?)?{_HOUSE}",
    rf"{_NAME} (?:sokak|sokağı|sok\.|sk\.|caddesi|cad\.|cd\.|bulvarı) (?:no[:.]? ?)?{_HOUSE}",
    r"\d{1,5} شارع \w+|شارع (?:\w+ ){1,3}\d{1,5}",
    r"\w{1,12}[가-힣]길 ?\d+(?:-\d+)?|\w{1,9}[구시] \w{1,12}로 ?\d+(?:-\d+)?",
    r"p\.? ?o\.? box \d+|(?:apt|apartment|flat|suite)\.? #?\d{1,4}[a-z]?(?=,)",
    r"(?-i:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d|[A-Z]{2},? \d{5})\b",  # postcodes
)
_UNSPACED_STREET = (
    r"\w{1,8}(?:[路街道巷]\d+[号號]|\d+丁目[\d番地号-]*|[区町市]\w{0,4}\d+-\d+(?:-\d+)?)"
)

# A date is matched so that it is passed over, and not taken for a long number.
_PRIVATE = re.compile(
    rf"(?P<date>{_DATE}(?![-/.]?\d| \d{{3}}| \d\d \d))|{_EMAIL}|{_CODE}|{_NUMBER}|{_LAST_DIGITS}"
    rf"|\b(?:{'|'.join(_STREETS)})|{_UNSPACED_STREET}",
    re.IGNORECASE,
)
# Every match has one of these signs, and the long pattern is slow, so it is tried only near them.
_SIGN = r"(?:[\d@＠]|[(\[]at[)\]])"
_REACH = 100  # characters
_RUN_OF_SIGNS = re.compile(rf"{_SIGN}(?:.{{0,{2 * _REACH}}}{_SIGN})*", re.DOTALL | re.IGNORECASE)


def _hidden(text: str) -> str:
    return re.sub(r"\w", "•", text)


def masked(text: str) -> str:
    """Without phone, card and parcel numbers, or e-mail and street addresses."""
    pieces: list[str] = []
    reached = 0
    for run in _RUN_OF_SIGNS.finditer(text):
        for match in _PRIVATE.finditer(text, run.start() - _REACH, run.end() + _REACH):
            pieces += text[reached : match.start()], match["date"] or _hidden(match[0])
            reached = match.end()
    return "".join(pieces) + text[reached:]


def masked_explanation(why: "Explanation") -> "Explanation":
    """A term keeps only the words that the masked review still shows."""
    text = masked(why.text)

    def shown(word: str) -> str:
        return _hidden(word) if word in why.text and word not in text else word

    contributions = [
        part._replace(term=" ".join(map(shown, part.term.split(" ")))) for part in why.contributions
    ]
    return replace(why, text=text, contributions=contributions)
