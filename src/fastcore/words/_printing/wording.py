"""The text of a printed puzzle."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from fastcore.words._grids.cells import Place, Slot
from fastcore.words._grids.puzzle import Puzzle
from fastcore.words._puzzle_files.ipuz_answers import answer_slots
from fastcore.words._puzzle_files.ipuz_reading import Document
from fastcore.words._puzzle_files.ipuz_writing import write_ipuz
from fastcore.words._puzzle_files.markup import from_html
from fastcore.words._text.languages import printed

MAX_CHARACTERS = 300_000

_ENGLISH = ("Across", "Down", "Solution", "See")
_HEADINGS = {
    "da": ("Vandret", "Lodret", "Løsning", "Se"),
    "de": ("Waagerecht", "Senkrecht", "Lösung", "Siehe"),
    "el": ("Οριζόντια", "Κάθετα", "Λύση", "Βλέπε"),
    "es": ("Horizontales", "Verticales", "Solución", "Ver"),
    "fr": ("Horizontalement", "Verticalement", "Solution", "Voir"),
    "it": ("Orizzontali", "Verticali", "Soluzione", "Vedi"),
    "nl": ("Horizontaal", "Verticaal", "Oplossing", "Zie"),
    "pl": ("Poziomo", "Pionowo", "Rozwiązanie", "Patrz"),
    "pt": ("Horizontais", "Verticais", "Solução", "Ver"),
    "ru": ("По горизонтали", "По вертикали", "Ответы", "См."),
    "sv": ("Vågrätt", "Lodrätt", "Lösning", "Se"),
    "tr": ("Soldan sağa", "Yukarıdan aşağıya", "Çözüm", "Bkz."),
}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NO_CHARACTER = re.compile(r"[\ud800-\udfff\ufffe\uffff]")
_UNSEEN = re.compile(
    r"[\xad\u200b\u2060\ufe0e\ufe0f\ufeff]"
)  # Hints that a fixed line has no use for.


class Wording(NamedTuple):
    title: str
    author: str
    copyright: str
    notes: str
    """The file's intro, if it has one, and then the grid's notes."""
    lists: dict[str, list[tuple[str, str]]]
    """Under each heading, the number and text of each clue."""
    solution: str
    """The heading of the second page."""
    answers: dict[tuple[str, str], str]
    """In capitals, by the heading and number of their clues."""

    def all_text(self) -> str:
        clues = (number + text for each in self.lists.values() for number, text in each)
        fields = self.title, self.author, self.copyright, self.notes, self.solution
        return "".join([*fields, *self.lists, *clues])


def wording_of(grid: Puzzle, source: str | None, shift: Place) -> Wording:
    """Only `source`, the `.ipuz` that a grid came from, knows its enumerations, links and intro."""
    document = Document(write_ipuz(grid, source, shift).decode(), grid.language) if source else None
    across, down, solution, see = _HEADINGS.get(grid.language or "", _ENGLISH)
    headings = {"across": across, "down": down}

    def called(slot: Slot, beside: Slot) -> str:
        same_way = slot.direction == beside.direction
        return str(slot.number) if same_way else f"{slot.number} {headings[slot.direction]}"

    clues = dict(grid.clues)
    if document:
        shown = document.shown_clues.items()
        clues = {slot.name: document.enumerated(clue) for slot, clue in shown if clue.text}
    numbers = {slot: str(slot.number) for slot in grid.slots}
    entries = {slot: "".join(grid.cells[y][x] for y, x in slot.cells) for slot in grid.slots}
    answers = dict(entries)
    for first, *rest in _linked_answers(document) if document else ():
        numbers[first] = ", ".join(called(slot, first) for slot in (first, *rest))
        answers[first] = " ".join(entries[slot] for slot in (first, *rest))
        for slot in rest:
            clues.setdefault(slot.name, f"{see} {called(first, slot)}")
    rows = [(headings[s.direction], numbers[s], clues[s.name]) for s in numbers if s.name in clues]
    notes = grid.notes
    if document:
        rows += _clues_outside_slots(document)
        intro = document.fields.get("intro")
        intro = from_html(intro) if isinstance(intro, str) else ""
        notes = notes if intro == notes else f"{intro}\n{notes}"

    texts = grid.title, grid.author, grid.copyright, notes
    if (size := sum(map(len, texts)) + sum(len(row[2]) for row in rows)) > MAX_CHARACTERS:
        raise ValueError(
            f"the puzzle has {size:,} characters of text, and a page's limit is {MAX_CHARACTERS:,}"
        )
    lists: dict[str, list[tuple[str, str]]] = {}
    for heading, number, text in rows:
        lists.setdefault(_printable(heading), []).append((_printable(number), _printable(text)))
    title, author, copyright_, notes = map(_printable, texts)
    capitals = {
        (headings[slot.direction], numbers[slot]): printed(answer, grid.language)
        for slot, answer in answers.items()
    }
    return Wording(title, author, copyright_, notes, lists, solution, capitals)


def _linked_answers(document: Document) -> Iterator[list[Slot]]:
    for clue in document.shown_clues.values():
        if clue.text and len(slots := answer_slots(document, clue)) > 1:
            yield slots


def _clues_outside_slots(document: Document) -> Iterator[tuple[str, str, str]]:
    """The heading, number and text of each. `Zones:Corners` is shown as its second part."""
    for clue in document.clues:
        if clue.text and not clue.slot:
            direction, _, shown = from_html(clue.heading).partition(":")
            number = clue.fields.get("label") or clue.fields.get("number") or ""
            yield shown or direction, str(number), document.enumerated(clue)


def _printable(text: str) -> str:
    """With no control character but the ends of lines."""
    text = unicodedata.normalize("NFC", _NO_CHARACTER.sub("\ufffd", _UNSEEN.sub("", text)))
    return "\n".join(_CONTROL.sub(" ", line).strip() for line in text.strip().splitlines())
