"""A plain crossword filler, in parts that can be replaced.

A `Solver` searches depth first. Its scanner picks the next position, its request generator says
what must go there, its dictionary lists the words that answer the request, and its writer puts a
word on the board and can take it back. `Logged` wraps any of the four.

>>> solver = Solver(LinearScan(["at", "no", "an", "to"]))
>>> list(solver.solve(["..", ".."]))
[('at', 'no'), ('an', 'to')]
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, Protocol

BLOCK, EMPTY = "#", "."
VOWELS = "aeiou"

Cell = tuple[int, int]
Board = dict[Cell, str]
"""Each open cell's letter, or its letters if it is a rebus, or EMPTY."""
Position = tuple[Cell, ...]
"""The cells of one entry."""
Bar = tuple[int, int, str]
"""A cell, and whether the bar is on its "right" or at its "bottom"."""


def positions(board: Board, bars: Collection[Bar] = ()) -> list[Position]:
    """Every run of two or more open cells with no bar in it, in the order of their first cells."""
    found = []
    for y, x in sorted(board):
        for dy, dx, side in ((0, 1, "right"), (1, 0, "bottom")):
            run = [(y, x)]
            while (*run[-1], side) not in bars and (run[-1][0] + dy, run[-1][1] + dx) in board:
                run.append((run[-1][0] + dy, run[-1][1] + dx))
            before = y - dy, x - dx
            if len(run) > 1 and (before not in board or (*before, side) in bars):
                found.append(tuple(run))
    return found


def read(board: Board, position: Position) -> str:
    return "".join(board[cell] for cell in position)


def inflections(stem: str) -> set[str]:
    """All that a stem in small letters may make with one ending, whether English has it or not.

    >>> sorted(inflections("hop"))
    ['hopped', 'hopping', 'hops']
    """
    made = set() if stem.endswith("s") else {stem + "s"}
    if stem.endswith(("s", "x", "z", "ch", "sh", "o")):
        made.add(stem + "es")
    if stem.endswith("y"):
        made |= {stem[:-1] + "ies", stem[:-1] + "ied"}
    if stem.endswith("ie"):
        made.add(stem[:-2] + "ying")
    must_double = re.fullmatch(f"[^{VOWELS}]*[{VOWELS}][^{VOWELS}wxy]", stem)
    bases = [] if must_double else [stem]
    if stem.endswith("e"):
        bases.append(stem[:-1])
    if stem[-1] not in VOWELS + "y":
        bases.append(stem + stem[-1])
    voiced = [base for base in bases if re.search(f"[{VOWELS}y]", base)]
    return made | {base + ending for base in voiced for ending in ("ed", "ing")}


@cache
def stems(word: str) -> frozenset[str]:
    """The word in small letters, and each string of two or more that makes it with an ending.

    >>> sorted(stems("Dying"))
    ['die', 'dy', 'dye', 'dying']
    """
    word = word.lower()
    guesses = {word[:cut] + end for cut in range(len(word)) for end in ("", "e", "y", "ie")}
    return frozenset({word} | {s for s in guesses if len(s) > 1 and word in inflections(s)})


def are_related(one: str, other: str) -> bool:
    """Whether they share a stem.

    >>> are_related("bakes", "baking"), are_related("try", "tried"), are_related("win", "wind")
    (True, True, False)
    """
    return not stems(one).isdisjoint(stems(other))


def words_of(answer: str) -> list[str]:
    """The parts of a theme entry between spaces and hyphens, without their punctuation."""
    return ["".join(filter(str.isalnum, part)) for part in answer.replace("-", " ").split()]


def share_a_run(one: str, other: str, length: int) -> bool:
    """Whether both have some run of this many letters."""
    return any(one[at : at + length] in other for at in range(len(one) - length + 1))


class Words(Protocol):
    """A dictionary. `fastcore.words.Dictionary` is one too."""

    def match(self, pattern: str) -> list[str]: ...


class Scanner(Protocol):
    def pick(self, board: Board, pending: Sequence[Position]) -> Position: ...


class LinearScan:
    """A dictionary that looks at every word for every request."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys(words))

    def match(self, pattern: str) -> list[str]:
        return [
            word
            for word in self.words
            if len(word) == len(pattern)
            and all(wanted in ("?", letter) for wanted, letter in zip(pattern, word, strict=True))
        ]


class RequestGenerator:
    def request(self, board: Board, position: Position) -> str:
        """The pattern that a word must match, with `?` for any letter."""
        return read(board, position).replace(EMPTY, "?")


class ReadingOrder:
    """A scanner that takes the positions as they come."""

    def pick(self, board: Board, pending: Sequence[Position]) -> Position:
        return pending[0]


class FewestWords:
    """A scanner that takes the position with the fewest words, and so meets a dead end early."""

    def __init__(self, words: Words) -> None:
        self.words, self.requests = words, RequestGenerator()
        self.counts: dict[str, int] = {}

    def pick(self, board: Board, pending: Sequence[Position]) -> Position:
        return min(pending, key=lambda position: self.count(self.requests.request(board, position)))

    def count(self, pattern: str) -> int:
        if pattern not in self.counts:
            self.counts[pattern] = len(self.words.match(pattern))
        return self.counts[pattern]


class WordWriter:
    def __init__(self) -> None:
        self.history: list[Board] = []

    def write(self, board: Board, position: Position, word: str) -> None:
        self.history.append({cell: board[cell] for cell in position})
        for cell in position:
            size = len(board[cell])
            board[cell], word = word[:size], word[size:]

    def undo(self, board: Board) -> None:
        board.update(self.history.pop())


class Logged:
    """Wraps a part, and logs each call of its methods with the result. Boards are left out.

    >>> Logged(LinearScan(["at", "no"]), print).match("a?")
    LinearScan.match('a?') -> ['at']
    ['at']
    """

    def __init__(self, part: object, log: Callable[[str], object]) -> None:
        self.part, self.log = part, log

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method = getattr(self.part, name)

        def call(*arguments: object) -> Any:
            result = method(*arguments)
            shown = ", ".join(repr(value) for value in arguments if not isinstance(value, dict))
            self.log(f"{type(self.part).__name__}.{name}({shown}) -> {result!r}")
            return result

        return call


class Solver:
    def __init__(
        self,
        words: Words,
        *,
        scanner: Scanner | None = None,
        requests: RequestGenerator | None = None,
        writer: WordWriter | None = None,
        allow_repeats: bool = False,
        allow_related: bool = False,
        max_shared: int | None = None,
        exclude: Iterable[str] = (),
        theme: Iterable[str] = (),
    ) -> None:
        self.words, self.exclude, self.max_shared = words, set(exclude), max_shared
        self.allow_repeats, self.allow_related = allow_repeats, allow_related or allow_repeats
        self.theme_words = [word for answer in theme for word in words_of(answer)]
        self.scanner = scanner or ReadingOrder()
        self.requests = requests or RequestGenerator()
        self.writer = writer or WordWriter()

    def solve(
        self,
        rows: Sequence[str],
        bars: Collection[Bar] = (),
        *,
        only: Iterable[Position] | None = None,
    ) -> Iterator[tuple[str, ...]]:
        """Every fill, or every way to fill `only` that leaves a word for each entry that crosses.

        In a row, the letters of a rebus stand in square brackets. An entry that is fully given
        need not be in the dictionary, and two such may be alike.
        """
        cells = [re.findall(r"\[.*?\]|.", row) for row in rows]
        typed = {(y, x): cell for y, row in enumerate(cells) for x, cell in enumerate(row)}
        board = {place: cell.strip("[]") for place, cell in typed.items() if cell != BLOCK}
        gaps = {p: {cell for cell in p if board[cell] == EMPTY} for p in positions(board, bars)}
        chosen = set(board) if only is None else {cell for position in only for cell in position}
        given = [read(board, position) for position in gaps if not gaps[position]]
        pending = [position for position in gaps if gaps[position] and gaps[position] <= chosen]
        crossing = [p for p in gaps if gaps[p] & chosen and p not in pending]
        if not self.allow_repeats and len(set(given)) < len(given):
            return
        for _ in self.search(board, pending, given):
            used = given + [read(board, position) for position in pending]
            if all(any(self.fitting(board, position, used)) for position in crossing):
                yield tuple(
                    "".join(board[y, x] if cell == EMPTY else cell for x, cell in enumerate(row))
                    for y, row in enumerate(cells)
                )

    def search(self, board: Board, pending: list[Position], used: list[str]) -> Iterator[None]:
        """Yields each time that the board is full."""
        if not pending:
            yield
            return
        position = self.scanner.pick(board, pending)
        rest = [other for other in pending if other != position]
        for word in self.fitting(board, position, used):
            self.writer.write(board, position, word)
            yield from self.search(board, rest, [*used, word])
            self.writer.undo(board)

    def fitting(self, board: Board, position: Position, used: list[str]) -> Iterator[str]:
        for word in self.words.match(self.requests.request(board, position)):
            usable = word.isalnum() and word not in self.exclude
            if not self.allow_related and any(are_related(word, w) for w in self.theme_words):
                continue
            if usable and not any(self.clash(word, other) for other in used):
                yield word

    def clash(self, one: str, other: str) -> bool:
        return (
            (not self.allow_repeats and one == other)
            or (not self.allow_related and are_related(one, other))
            or (self.max_shared is not None and share_a_run(one, other, self.max_shared + 1))
        )
