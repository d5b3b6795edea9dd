"""Refuses the signs that `fold="letters"` would drop from a query, and so change what it asks.

The punctuation of a phrase may go, as it went from the words. A sign that other programs take for
a blank or an operator may not: `c_t` does not ask for `ct`.
"""

import re
import unicodedata

from fastcore.runtime.checks import brief

_ESCAPE_OR_SIGN = re.compile(r"\\.|[^A-Za-z0-9\s]", re.DOTALL)
_WILDCARD = re.compile(r"[?*_\uff1f\uff0a\uff3f]")  # In full width too.
_OPERATORS = frozenset(".?*#%@^\\•")  # Unicode files these with punctuation and accents.
# Letters, digits, marks, invisible formatting, quotes, other punctuation, and lone accents.
_IN_PHRASES = ("L", "Nd", "M", "Cf", "Pi", "Pf", "Po", "Sk")


def refuse_signs(query: str, start: int, end: int, advice: str) -> None:
    """Of `query[start:end]`, allow only what phrases hold, and what a backslash makes plain."""
    for sign in _ESCAPE_OR_SIGN.finditer(query, start, end):
        if len(sign[0]) == 1 and not _is_in_phrase(query, sign.start()):
            raise _dropped(sign, advice)


def refuse_wildcards(text: str) -> None:
    """For a query that takes any text, but no pattern."""
    if sign := _WILDCARD.search(text):
        raise _dropped(sign, "remove it or, for a pattern with ? and *, use match")


def _is_in_phrase(query: str, index: int) -> bool:
    char = query[index]
    if _is_dash(char):  # One joins two words. At an end, or in a row, dashes stand for letters.
        return 0 < index < len(query) - 1 and not _is_dash(query[index + 1])
    is_operator = unicodedata.normalize("NFKC", char)[0] in _OPERATORS
    return not is_operator and unicodedata.category(char).startswith(_IN_PHRASES)


def _is_dash(char: str) -> bool:
    return unicodedata.category(char) == "Pd"


def _dropped(sign: re.Match[str], advice: str) -> ValueError:
    return ValueError(
        f"no word holds {sign[0]!r}, at column {sign.start() + 1} of {brief(sign.string)}; {advice}"
    )
