"""Reads a @TABLE: transitions with variables and symmetries, of which the first match wins."""

import math
import re
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from fastcore.life._rules.files.compiling import NEIGHBOURHOODS, Compiler, Inputs
from fastcore.life._rules.files.sections import Section
from fastcore.life._rules.forms.definition import MAX_STATES
from fastcore.life._rules.forms.diagram import Diagram
from fastcore.runtime.checks import brief

MAX_TRANSITIONS = 1 << 18
"""With one for each choice of values for the variables that a line repeats."""

_TOO_MANY = (
    f"the table expands past the limit of {MAX_TRANSITIONS:,} transitions; a variable that a line "
    "repeats makes one for each of its values"
)
_SETTINGS = "n_states", "neighborhood", "symmetries"
_VARIABLE = re.compile(r"var\s++([^\s={},]++)(.*)")
_ENTRY = re.compile(r"[^\s,]+")
_VALUE = re.compile(r"[^\s={},]+")


class _Line(NamedTuple):
    """A transition as it is written."""

    number: int
    entries: list[str]
    values: dict[str, bytes]
    """The states that each entry can stand for."""
    bound: list[str]
    """The variables that it repeats. As in Golly, the last in the alphabet changes most slowly."""

    def expanded(self) -> Iterator[tuple[Inputs, int]]:
        values = dict(self.values)
        for choice in product(*(self.values[name] for name in self.bound)):
            values.update(zip(self.bound, (bytes([state]) for state in choice), strict=True))
            *inputs, output = map(values.__getitem__, self.entries)
            yield tuple(inputs), output[0]


def read(section: Section) -> tuple[str, Diagram]:
    """The neighbourhood's name, and the rule."""
    # Counting the lines is much quicker than reading them.
    counted = (n for n, line in section.lines() if ":" not in line and not line.startswith("var"))
    if past := next(islice(counted, MAX_TRANSITIONS, None), None):
        raise section.error(past, _TOO_MANY)
    reader = _Reader(section)
    for number, line in section.lines():
        reader.add(number, line)
    reader.check_settings(section.line)
    neighbourhood = NEIGHBOURHOODS[reader.settings["neighborhood"]]
    compiler = Compiler(reader.states, neighbourhood, reader.settings["symmetries"])
    number = section.line
    try:
        for transition in reader.transitions:
            number = transition.number
            for inputs, output in transition.expanded():
                compiler.add(inputs, output)
        return neighbourhood.name, compiler.finish()
    except OverflowError:
        raise section.error(number, compiler.TOO_LARGE) from None


class _Reader:
    def __init__(self, section: Section) -> None:
        self.section = section
        self.settings: dict[str, str] = {}
        self.variables: dict[str, bytes] = {}
        self.transitions: list[_Line] = []
        self.states = self.expansions = 0

    def add(self, number: int, line: str) -> None:
        key, colon, value = map(str.strip, line.partition(":"))
        key = key.lower().replace("neighbourhood", "neighborhood")
        if colon and key in _SETTINGS:
            self._set(number, key, value)
            return
        self.check_settings(number)
        if variable := _VARIABLE.fullmatch(line):
            entries = dict.fromkeys(_VALUE.findall(variable[2]))
            values = b"".join(self._values(number, entry) for entry in entries)
            if not values:
                raise self.section.error(number, "a variable is written like 'var a = {0,1,2}'")
            self.variables[variable[1]] = bytes(dict.fromkeys(values))
        else:
            self._add_transition(number, _ENTRY.findall(line))

    def check_settings(self, number: int) -> None:
        for key in _SETTINGS:
            if key not in self.settings:
                raise self.section.error(number, f"'{key}:' must be given at the top of the table")

    def _set(self, number: int, key: str, value: str) -> None:
        if key == "n_states":
            self.states = self.section.number(number, value, key, 2, MAX_STATES)
        else:
            if key == "symmetries" and "neighborhood" not in self.settings:
                raise self.section.error(number, "'neighborhood:' must come before 'symmetries:'")
            choices = tuple(NEIGHBOURHOODS)
            if key == "symmetries":
                choices = NEIGHBOURHOODS[self.settings["neighborhood"]].symmetries
            spellings = {choice.lower(): choice for choice in choices}
            if value.lower() not in spellings:
                reason = f"{key} must be one of {', '.join(choices)}, not {brief(value)}"
                raise self.section.error(number, reason)
            value = spellings[value.lower()]
        if self.settings.setdefault(key, value) != value:
            raise self.section.error(number, f"a table has one {key}, and this is a second")

    def _values(self, number: int, entry: str) -> bytes:
        if entry in self.variables:
            return self.variables[entry]
        if not entry.isdecimal():
            raise self.section.error(number, f"{brief(entry)} is no state, nor a variable above")
        return bytes([self.section.number(number, entry, "a state", 0, self.states - 1)])

    def _add_transition(self, number: int, entries: list[str]) -> None:
        count = len(NEIGHBOURHOODS[self.settings["neighborhood"]].cells) + 1
        if self.states <= 10 and entries and entries[0].isdecimal() and len(entries[0]) == count:
            entries[:1] = entries[0]  # OneFile digits need no commas.
        # Words may follow without a #. A further state is more likely a slip.
        surplus = entries[count:] and (
            entries[count].isdecimal() or entries[count] in self.variables
        )
        if len(entries) < count or surplus:
            raise self.section.error(
                number,
                f"a transition of the {self.settings['neighborhood']} neighborhood has {count} "
                f"entries, not {len(entries)}",
            )
        entries = entries[:count]
        values = {entry: self._values(number, entry) for entry in entries}
        varying = (entry for entry, states in values.items() if len(states) > 1)
        bound = sorted((entry for entry in varying if entries.count(entry) > 1), reverse=True)
        if len(values[entries[-1]]) > 1 and entries[-1] not in bound:
            raise self.section.error(number, f"the output {brief(entries[-1])} is not an input")
        self.expansions += math.prod(len(values[name]) for name in bound)
        if self.expansions > MAX_TRANSITIONS:
            raise self.section.error(number, _TOO_MANY)
        self.transitions.append(_Line(number, entries, values, bound))
