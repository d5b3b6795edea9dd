"""Where the answer to an `.ipuz` clue lies: in several slots, on a diagonal or in a zone."""

import re
from collections.abc import Iterator
from typing import Any

from fastcore.words._grids.cells import BLOCK, Place, Slot
from fastcore.words._puzzle_files.ipuz_reading import (
    DIAGONALS,
    DIRECTIONS,
    Clue,
    Document,
    direction_of,
)

_LINK = re.compile(r"([0-9]+)[-\s]?([ad])?", re.IGNORECASE)  # As in "5, 3 down" or "5/3d".


def answer_cells(document: Document, clue: Clue) -> list[Place]:
    """There are none if the file does not say."""
    if listed := document.places(clue.fields):
        return listed
    if clue.slot:
        return [place for slot in answer_slots(document, clue) for place in slot.cells]
    return list(_diagonal(document, clue))


def answer_slots(document: Document, clue: Clue) -> list[Slot]:
    """The clue's own slot, and then those that its answer runs on into."""
    if not clue.slot:
        return []
    slots = list(_slots_along(document, document.places(clue.fields)))
    for key in ("continued", "numbers", "number", "label"):  # The first with a link decides.
        if set(slots) <= {clue.slot}:
            links = _links(clue.fields.get(key))
            own = key != "continued"  # The other fields start with the clue's own number.
            slots = [slot for link in links[own:] if (slot := _follow(document, clue.slot, link))]
    return list(dict.fromkeys([clue.slot, *slots]))


def _links(value: Any) -> list[dict[str, Any]]:
    if isinstance(value, list):
        return [link if isinstance(link, dict) else {"number": link} for link in value]
    ways = {way[0]: way for way in DIRECTIONS}
    found = _LINK.findall(str(value))
    return [{"number": number, "direction": ways.get(way.lower())} for number, way in found]


def _follow(document: Document, start: Slot, link: dict[str, Any]) -> Slot | None:
    """A bare number means a slot with no clue of its own, or else one that runs as `start` does."""
    named = link.get("direction")
    ways = [direction_of(str(named))] if named else [start.direction, *DIRECTIONS]
    slots = [slot for way in ways if (slot := document.numbered(link.get("number"), way))]
    shown = document.shown_clues
    return min(slots, key=lambda slot: slot in shown and bool(shown[slot].text), default=None)


def _slots_along(document: Document, places: list[Place]) -> Iterator[Slot]:
    """The whole slots that these cells make up, one after another."""
    at = 0
    while slot := document.by_start.get(tuple(places[at : at + 2])):
        if slot.cells != places[at : at + slot.length]:
            return
        yield slot
        at += slot.length


def _diagonal(document: Document, clue: Clue) -> Iterator[Place]:
    """From the cell with the clue's number, up to a block or an edge."""
    step = DIAGONALS.get(direction_of(clue.heading))
    start = document.by_label.get(str(clue.fields.get("number")))
    if step and start:
        y, x = start
        while 0 <= y < document.height and 0 <= x < document.width:
            if document.cells[y][x] == BLOCK:
                return
            yield y, x
            y, x = y + step[0], x + step[1]
