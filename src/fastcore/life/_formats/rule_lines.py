"""Finds the rule on a line where people also write prose."""

import re
from contextlib import suppress

from fastcore.life._formats import source
from fastcore.life._rules.files.library import RuleFinder
from fastcore.life._rules.files.sections import RuleFileError
from fastcore.life._rules.rule import MAX_LENGTH, Rule, parse_rule

NOTATION = re.compile(r"\bb[0-9][-0-9a-z]{0,99}?[/_ ]?s|\bs[0-9]++/b", re.IGNORECASE)
"""B/S notation, which is never taken for prose."""

# As in 23/36. Counts rise, which tells them from most dates and speeds.
_COUNTS = "(?=[0-8])0?1?2?3?4?5?6?7?8?"
_SURVIVAL_BIRTH = re.compile(rf"(?<![\w/]){_COUNTS}/{_COUNTS}(?![\w/])")
_RULE_MARK = re.compile(r"#R(?![a-z]{2})", re.IGNORECASE)
_NAME_IN_WORDS = re.compile(
    r"day (?:and|&) night|life without death|live free or die|brian.?s brain|star wars"
    r"|larger than life|(?:34|dry|high|long|pedestrian) life|wire world",
    re.IGNORECASE,
)
# Digits around a slash, Larger than Life, Wolfram, MAP, or a table's name such as LifeHistory.
_RULE_WORD = re.compile(r"[0-9]++/|/[0-9]|(?i:[bsrwg][0-9])|MAP\S{6}|[A-Z][a-z]++[A-Z]")
# What may be the rest of a rule, cut off by a space: more digits, a grid or a neighbourhood.
_MORE_RULE = re.compile(
    r"[-+*_]?[0-9]|[/:]|[bscgtk][0-9]|p[0-9]++,|[hvl]$|history|super|investigator", re.IGNORECASE
)
_GAP = re.compile(r"[\s;]++")


def stated(line: int, text: str, finder: RuleFinder) -> tuple[Rule, str]:
    """The rule that the text must start with, and the remark after it."""
    text = _plain(text)
    readings = [(text, "")]
    if not _NAME_IN_WORDS.match(text):
        for gap in reversed(list(_GAP.finditer(text, 0, MAX_LENGTH))):
            name, remark = text[: gap.start()].rstrip(","), text[gap.end() :]
            if len(name) > 1 and not _MORE_RULE.match(remark):  # Alone, B and S are just letters.
                readings.append((name, remark))
    errors = []
    for name, remark in readings:
        try:
            return parse_rule(name, finder), remark
        except RuleFileError as error:
            raise source.LineError(line, f"its rule's file is at fault: {error}") from None
        except ValueError as error:
            errors.append(str(error))
    raise source.LineError(line, errors[0])


def offered(line: int, text: str, finder: RuleFinder) -> tuple[Rule, str] | None:
    """As `stated`, but None for prose: several words, which neither spell nor name a rule."""
    text = _plain(text)
    one_word = len(text.split(maxsplit=1)) == 1
    spelled = NOTATION.search(text) or _SURVIVAL_BIRTH.search(text)
    if one_word or spelled or _RULE_WORD.match(text) or _NAME_IN_WORDS.match(text):
        return stated(line, text, finder)
    with suppress(ValueError):
        return parse_rule(text), ""
    return None


def marked(line: int, text: str, finder: RuleFinder) -> tuple[Rule, str] | None:
    """As `offered`, for a line `#R rule`. `#Rotor` is no such line, nor is XLife's `#R x y`."""
    if _RULE_MARK.match(text) and not source.CORNER.fullmatch(text):
        return offered(line, text[2:], finder)
    return None


def _plain(text: str) -> str:
    """A web page turns spaces into no-break ones."""
    return text.replace("\xa0", " ").strip()
