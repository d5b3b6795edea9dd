"""The HTML of an ipuz file's titles and clues, as plain text."""

import html
import re

_INLINE = (
    "a|abbr|b|big|cite|code|del|em|font|i|img|ins|kbd|mark|nobr|q|s|samp|small|span|strike|strong"
    "|tbody|thead|tt|u|var|wbr"
)
_BLOCK = "blockquote|center|dd|div|dl|dt|h[1-6]|hr|li|ol|p|pre|table|td|th|tr|ul"


def _tag(names: str) -> str:
    """Authors also type `<sigh>` or `<a pause>` unescaped, so a tag's attributes need an `=`."""
    return rf"</?(?:{names})(?:\s[^<>=]*=[^<>]*|\s*/?)>"


_INLINE_TAG = re.compile(rf"{_tag(_INLINE)}|<!--[^<>]*-->", re.IGNORECASE)
_BLOCK_TAG = re.compile(_tag(_BLOCK), re.IGNORECASE)
_LINE_BREAK = re.compile(_tag("br"), re.IGNORECASE)
_SCRIPT_TAG = re.compile(_tag("sup|sub"), re.IGNORECASE)
_SCRIPT = re.compile(r"<(sup|sub)(?:\s[^<>]*)?>([^<>]*)</\1\s*>", re.IGNORECASE | re.ASCII)
_LEVEL = "-−+0123456789nx() "
_RAISED = str.maketrans(_LEVEL, "⁻⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹ⁿˣ⁽⁾ ")
_LOWERED = str.maketrans(_LEVEL, "₋₋₊₀₁₂₃₄₅₆₇₈₉ₙₓ₍₎ ")


def from_html(markup: str) -> str:
    """Paragraphs become lines, and raised or lowered numbers stay so.

    >>> from_html("<p>10<sup>2</sup> &amp; <i>more</i></p><p>H<sub>2</sub>O</p>").splitlines()
    ['10² & more', 'H₂O']
    """
    markup = _SCRIPT_TAG.sub("", _SCRIPT.sub(_script, _INLINE_TAG.sub("", markup)))
    parts = _BLOCK_TAG.split(_LINE_BREAK.sub("\n", markup))
    if len(parts) > 1:
        parts = [part.strip() for part in parts if part.strip()]
    return html.unescape("\n".join(parts))


def has_formatting(markup: str) -> bool:
    """Whether it has italics, a link, a picture or the like, which plain text loses."""
    return bool(_INLINE_TAG.search(markup))


def to_html(text: str) -> str:
    return html.escape(text, quote=False).replace("\n", "<br>")


def _script(found: re.Match[str]) -> str:
    """A number that Unicode cannot raise or lower gets a sign, lest it join the one before."""
    sign, table = ("^", _RAISED) if found[1].lower() == "sup" else ("_", _LOWERED)
    text = html.unescape(found[2])
    if set(text) <= set(_LEVEL):
        return text.translate(table)
    return f"{sign}({found[2]})" if any(map(str.isdigit, text)) else found[2]
