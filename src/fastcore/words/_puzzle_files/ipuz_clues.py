"""Writes a grid's clues over those of an `.ipuz` file, each in the form that it had."""

import re
from typing import Any

from fastcore.words._grids.cells import Place, Slot
from fastcore.words._grids.edits import Edit
from fastcore.words._puzzle_files.ipuz_answers import answer_cells, answer_slots
from fastcore.words._puzzle_files.ipuz_reading import (
    CLUE_ITEMS,
    DIRECTIONS,
    Clue,
    Document,
    direction_of,
    is_pair,
)
from fastcore.words._puzzle_files.markup import to_html
from fastcore.words._text.languages import small

_NUMBER = re.compile(r"[0-9]+")
_NUMBERED_FIELDS = ("numbers", "label", "continued", "references", "see")


class ClueWriter:
    def __init__(self, document: Document, edit: Edit) -> None:
        self._document, self._edit, self._grid = document, edit, edit.grid
        self._markup = {clue.text: clue.fields["clue"] for clue in document.clues if clue.text}
        self._shown = document.shown_clues
        listed = set(map(edit.follow, self._shown))
        known = set(map(edit.follow, document.slots))
        self._added = [
            slot
            for slot in self._grid.slots
            if slot not in listed
            and (slot.name in self._grid.clues or (document.clues and slot not in known))
        ]
        same_slots = edit.same_blocks and document.bars == self._grid.bars
        self.renumbering = not same_slots or any(
            document.numbered(document.numbers.get(slot), slot.direction) != slot
            for slot in self._added
        )
        """Whether the file's own numbers no longer serve, and give way to the grid's."""
        self._starts = {(slot.row, slot.col): slot.number for slot in self._grid.slots}
        self._numbers = {
            number: self._starts.get(edit.moved((slot.row, slot.col)))
            for slot, number in document.numbers.items()
        }

    def write(self) -> None:
        fields = self._document.fields
        lists: dict[str, list[tuple[int, Any]]] = {key: [] for key in fields.get("clues") or {}}
        for clue in self._document.clues:
            if clue.slot and (slot := self._edit.follow(clue.slot)):
                lists[clue.heading].append((slot.number, self._updated(clue, clue.slot, slot)))
            elif clue.text and not clue.slot:
                lists[clue.heading].append((0, self._outside_slots(clue)))
            elif not self.renumbering:
                lists[clue.heading].append((0, clue.written))
        for direction in DIRECTIONS:
            if slots := [slot for slot in self._added if slot.direction == direction]:
                like = next((c for s, c in self._shown.items() if s.direction == direction), None)
                named = (heading for heading in lists if direction_of(heading) == direction)
                heading = like.heading if like else next(named, direction.title())
                clues = lists.setdefault(heading, [])
                clues += [(slot.number, self._new(slot, like)) for slot in slots]
                clues.sort(key=lambda pair: pair[0])
        if lists:
            fields["clues"] = {key: [clue for _, clue in clues] for key, clues in lists.items()}

    def _new(self, slot: Slot, like: Clue | None) -> Any:
        number: str | int = slot.number
        if not self.renumbering and self._document.numbers[slot] != str(number):
            number = self._document.numbers[slot]
        if not like or not isinstance(like.written, dict):
            return [number, self._html(slot)]
        clue: dict[str, Any] = {"number": number, "clue": self._html(slot)}
        if like.fields.get("cells") or direction_of(like.heading) != slot.direction:
            clue["cells"] = self._pairs(slot.cells)
        if like.fields.get("enumeration"):
            clue["enumeration"] = str(slot.length)
        return clue

    def _updated(self, clue: Clue, old: Slot, slot: Slot) -> Any:
        fields = dict(clue.fields)
        text = self._grid.clues.get(slot.name, "")
        if text != clue.text and (clue is self._shown[old] or not text):
            fields["clue"] = self._html(slot)
        if not self._edit.same_cells or self._document.bars != self._grid.bars:
            self._update_answer(fields, clue)
        if self.renumbering:
            self._renumber(fields, slot)
        if isinstance(clue.written, dict):
            return fields
        if "number" not in fields:
            return fields["clue"]
        more = clue.written[len(CLUE_ITEMS) :] if isinstance(clue.written, list) else []
        return [fields[key] for key in CLUE_ITEMS if key in fields] + more

    def _outside_slots(self, clue: Clue) -> Any:
        """The clue of a zone or a diagonal, which stays with the cells that are left to it."""
        fields, cells = dict(clue.fields), answer_cells(self._document, clue)
        if not self._edit.same_cells:
            self._update_answer(fields, clue)
        start = self._document.by_label.get(str(fields.get("number")))
        if self.renumbering and start in cells:
            fields["number"] = self._starts.get(self._edit.moved(start))
            if fields["number"] is None:
                del fields["number"]
        return clue.written if fields == clue.fields else fields

    def _html(self, slot: Slot) -> str:
        """A clue that went to another slot takes its formatting along."""
        text = self._grid.clues.get(slot.name, "")
        return self._markup.get(text) or to_html(text)

    def _update_answer(self, fields: dict[str, Any], clue: Clue) -> None:
        """Drops an answer that the cells no longer spell, and its division into words."""
        edit = self._edit
        before = answer_cells(self._document, clue)
        after = [at for at in map(edit.moved, before) if edit.origin(*at)]
        if clue.slot and not fields.get("cells"):
            slots = map(edit.follow, answer_slots(self._document, clue))
            after = [place for slot in slots if slot for place in slot.cells]
        elif self.renumbering and before:
            fields["cells"] = self._pairs(after)
        lost = len(after) != len(before) or any(map(edit.overwritten, before))
        if lost or any(edit.changed(y, x) for y, x in after):
            language = self._document.language
            spelled = small("".join(self._grid.cells[y][x] for y, x in after), language)
            if spelled == "".join(filter(str.isalnum, small(str(fields.get("answer")), language))):
                return
            fields.pop("answer", None)
        if lost and fields.get("enumeration") and str(fields["enumeration"]) != str(len(after)):
            fields["enumeration"] = str(len(after))

    def _renumber(self, fields: dict[str, Any], slot: Slot) -> None:
        for key in _NUMBERED_FIELDS:
            if fields.get(key) is not None:
                fields[key] = self._renumbered(fields[key])
                if fields[key] is None:
                    del fields[key]
        number = fields.get("number")
        if isinstance(number, list) or len(_NUMBER.findall(str(number))) > 1:
            fields["number"] = self._renumbered(number) or slot.number
        elif number is not None or not fields.get("numbers"):
            fields["number"] = str(slot.number) if isinstance(number, str) else slot.number
        if is_pair(fields.get("location")):
            x, y = fields["location"]
            fields["location"] = list(self._edit.moved((y, x))[::-1])

    def _renumbered(self, value: Any) -> Any:
        """A number, a label such as `5/3`, a link or a list of them. None if its slot is gone."""
        if isinstance(value, list):
            items = [each if isinstance(each, list) else self._renumbered(each) for each in value]
            return [each for each in items if each is not None]
        if isinstance(value, dict) and isinstance(value.get("number"), str | int):
            old = self._document.numbered(
                value["number"], direction_of(str(value.get("direction")))
            )
            number = self._renumbered(value["number"])
            gone = number is None or (old and not self._edit.follow(old))
            return None if gone else value | {"number": number}
        if isinstance(value, int):
            return self._numbers.get(str(value), value)
        if not isinstance(value, str):
            return value
        if value in self._numbers:
            return self._numbers[value] and str(self._numbers[value])
        if any(self._numbers.get(number, number) is None for number in _NUMBER.findall(value)):
            return None
        return _NUMBER.sub(lambda number: str(self._numbers.get(number[0], number[0])), value)

    def _pairs(self, places: list[Place]) -> list[list[int]]:
        return [[x + self._document.first, y + self._document.first] for y, x in places]
