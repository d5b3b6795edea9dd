"""Every family of Life's rules by its definition: from a cell and its neighbours to the next cell.

A rule is given by its canonical name, or by the text of its `.rule` file.
"""

import re
import string
from collections.abc import Callable
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

Place = tuple[int, int]
States = tuple[int, ...]


class Rule(NamedTuple):
    neighbours: list[Place]
    next_state: Callable[[int, States], int]
    """From the cell's state and those of its neighbours."""
    has_background: bool = True
    """Whether, if empty space comes alive, a pattern holds the cells that differ from it."""


# The neighbours, clockwise from the north.
RING = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
HEXAGON = [(x, y) for x, y in RING if x != -y]
CROSS = RING[::2]

# Hensel's letters, as which of the ring are alive. From five neighbours up, which are dead.
LETTERS = """
    c.#......  e#.......
    a##......  c.#.#....  e#.#.....  i#...#...  k#..#....  n.#...#..
    a###.....  c.#.#.#..  e#.#.#...  i##.....#  j##....#.  k#.#..#..  n##.#....  q##...#..
    r##..#...  y#..#.#..
    a####....  c.#.#.#.#  e#.#.#.#.  i##.##...  j##..#.#.  k##.#..#.  n##.#...#  q###..#..
    r###.#...  t##..#..#  w##...##.  y##.#.#..  z##..##..
"""
LETTER_OF = {
    (ring * 2)[turn : turn + 8]: entry[0]
    for entry in LETTERS.split()
    for ring in (entry[1:], entry[1] + entry[:1:-1])  # As it is, and mirrored.
    for turn in (0, 2, 4, 6)
}


@cache
def satisfies(conditions: str, ring: str) -> bool:
    """Whether the neighbours meet one half of a rule, such as "2-a34"."""
    count = ring.count("#")
    for digit, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", conditions):
        if int(digit) == count:
            shape = ring if count <= 4 else ring.translate(str.maketrans("#.", ".#"))
            return not letters or (LETTER_OF[shape] in letters) != bool(minus)
    return False


@cache
def define(text: str) -> Rule:
    if text.startswith("@RULE"):
        kind, body = re.findall(r"^@(TABLE|TREE)([^@]*)", text, re.MULTILINE)[0]
        lines = list(filter(None, (line.split("#")[0].strip() for line in body.splitlines())))
        rule = table(lines) if kind == "TABLE" else tree(lines)
    elif text == "WireWorld":
        rule = Rule(RING, wireworld)
    elif text.endswith("History"):
        rule = history(by_counts(text.removesuffix("History").replace("Life", "B3/S23")))
    else:
        rule = {"M": bit_map, "W": wolfram, "R": larger_than_life}.get(text[0], by_counts)(text)
    return rule._replace(next_state=cache(rule.next_state))


def aged(state: int, states: int, born: bool, survives: bool) -> int:
    """A live cell that does not survive passes through any further states, and then is empty."""
    if state == 0:
        return int(born)
    return 1 if state == 1 and survives else (state + 1) % states


def by_counts(name: str) -> Rule:
    """ "B3/S23", "B2-a/S12" or "345/2/4", with H for six neighbours or V for four."""
    neighbours, name = {"H": HEXAGON, "V": CROSS}.get(name[-1], RING), name.rstrip("HV")
    if name.startswith("B"):
        (birth, survival), states = name[1:].split("/S"), "2"
    else:
        survival, birth, states = name.split("/")

    def next_state(state: int, around: States) -> int:
        ring = "".join(".#"[neighbour == 1] for neighbour in around)
        return aged(state, int(states), satisfies(birth, ring), satisfies(survival, ring))

    return Rule(neighbours, next_state)


def bit_map(name: str) -> Rule:
    """ "MAP" and a bit for each arrangement, in base 64. "/4" after them gives four states."""
    length, neighbours = next(
        pair for pair in ((86, RING), (22, HEXAGON), (6, CROSS)) if len(name) >= 3 + pair[0]
    )
    digits = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
    bits = "".join(f"{digits.index(digit):06b}" for digit in name[3 : 3 + length])
    states = int(name[4 + length :] or 2)
    down = -1 if (length, states) == (22, 2) else 1  # Golly reads these rows from the bottom up.

    def next_state(state: int, around: States) -> int:
        cells = dict(zip(neighbours, around, strict=True)) | {(0, 0): state}
        in_reading_order = sorted(cells, key=lambda place: (down * place[1], place[0]))
        alive = bits[int("".join("01"[cells[place] == 1] for place in in_reading_order), 2)] == "1"
        return aged(state, states, alive, alive)

    return Rule(neighbours, next_state)


def wolfram(name: str) -> Rule:
    """ "W30". Live cells stay, so each generation adds a row below the last."""

    def next_state(state: int, above: States) -> int:
        return state or int(f"{int(name[1:]):08b}"[::-1][int("".join(map(str, above)), 2)])

    return Rule([(-1, -1), (0, -1), (1, -1)], next_state)


def history(plain: Rule) -> Rule:
    """ "B36/S23History". Odd states are alive, 2 has been, 3 to 5 are marked, and 6 is a fence."""

    def next_state(state: int, around: States) -> int:
        if state == 6:
            return 6
        killed = state % 2 and 6 in around
        if plain.next_state(state % 2, tuple(seen % 2 for seen in around)) and not killed:
            return {0: 1, 2: 1, 4: 3}.get(state, state)
        return {1: 2, 3: 4, 5: 4}.get(state, state)

    return Rule(RING, next_state)


def elementary(number: int, row: list[int], boundary: str = "torus") -> list[int]:
    """The next row under one of Wolfram's 256 rules."""
    ends = (row[-1], row[0]) if boundary == "torus" else (0, 0)
    text = "".join(map(str, [ends[0], *row, ends[1]]))
    return [number >> int(text[x : x + 3], 2) & 1 for x in range(len(row))]


def wireworld(state: int, around: States) -> int:
    head, tail, wire = 1, 2, 3
    if state == wire and around.count(head) in (1, 2):
        return head
    return {head: tail, tail: wire}.get(state, state)


def weight(shape: str, r: int, x: int, y: int) -> int:
    """Of the cell at (x, y), in a neighbourhood of Larger than Life."""
    place, digits = (y + r) * (2 * r + 1) + x + r, shape[1:].rstrip("H")
    if shape[0] == "@":  # A bit for each cell but the middle one.
        return int("".join(f"{int(digit, 16):04b}" for digit in digits)[place - ((y, x) > (0, 0))])
    if shape[0] == "W":  # One or two digits for each cell, whose first bit is a sign.
        each = len(digits) // (2 * r + 1) ** 2
        negative, size = divmod(int(digits[place * each :][:each], 16), 8 if each == 1 else 128)
        return -size if negative else size
    weights: dict[str, int] = {
        "M": 1,
        "N": abs(x) + abs(y) <= r,
        "C": (x * x + y * y) ** 0.5 < r + 0.5,
        "2": (x * x + y * y) ** 0.5 <= r,
        "B": x % 2 != y % 2,
        "D": x % 2 == y % 2,
        "+": 0 in (x, y),
        "X": x in (y, -y),
        "*": 0 in (x, y) or x in (y, -y),
        "#": 1 in (abs(x), abs(y)),
        "H": -r <= x - y <= r,
        "A": 0 in (x, y, x - y),
        "3": (x, y) in [arm for n in range(r + 1) for arm in ((0, -n), (-n, 0), (n, n))],
        "G": (r + 1 - abs(x)) * (r + 1 - abs(y)),
    }
    return weights[shape]


def larger_than_life(name: str) -> Rule:
    """ "R5,C0,M1,S34..58,B34..45,NM", or with lists of counts, "R2,C0,S2,4-6,B5,NN"."""
    parts = re.findall(r"R(\d+),C(\d+)(?:,M(.))?,S(.*),B([-.,\d]*)(?:$|,N([^,]+),?(.*))", name)[0]
    r, states, middle, shape = (
        int(parts[0]),
        max(int(parts[1]), 2),
        parts[2] == "1",
        parts[5] or "M",
    )
    survival, birth = (
        [(int(low), int(high or low)) for low, high in re.findall(r"(\d+)[-.]*(\d*)", counts)]
        for counts in parts[3:5]
    )
    worth = [int(digit, 16) for digit in parts[6]] or [state == 1 for state in range(states)]
    weights = {(x, y): weight(shape, r, x, y) for x, y in product(range(-r, r + 1), repeat=2)}
    if shape[0] != "W":
        weights[0, 0] = middle + weights[0, 0] * (shape == "G")
    weights = {place: weight for place, weight in weights.items() if weight}

    def next_state(state: int, around: States) -> int:
        count = sum(w * worth[seen] for w, seen in zip(weights.values(), around, strict=True))
        born, survives = (any(a <= count <= b for a, b in runs) for runs in (birth, survival))
        return aged(state, states, born, survives)

    return Rule(list(weights), next_state, has_background=False)


def table(lines: list[str]) -> Rule:
    """The first transition that matches in any orientation. With none, a cell stays as it is."""
    settings = dict(line.replace(" ", "").split(":") for line in lines if ":" in line)
    rings = {"Moore": RING, "hexagonal": HEXAGON, "vonNeumann": CROSS}
    neighbours = rings.get(settings["neighborhood"], [(-1, 0), (1, 0)])
    values = {str(state): [state] for state in range(int(settings["n_states"]))}
    transitions = []
    for line in (line for line in lines if ":" not in line):
        words = re.findall(r"[^\s,={}]+", line)
        if words[0] == "var":
            values[words[1]] = [state for word in words[2:] for state in values[word]]
            continue
        words = words if words[1:] else list(line)
        # A variable that comes twice has one value throughout. Each is tried in turn.
        bound = sorted({word for word in words if words.count(word) > 1}, reverse=True)
        for choice in product(*(values[word] for word in bound)):
            chosen = {word: [state] for word, state in zip(bound, choice, strict=True)}
            transitions.append([chosen.get(word, values[word]) for word in words])

    def next_state(state: int, around: States) -> int:
        rings = orientations(around, settings["symmetries"])
        for centre, *inputs, (output,) in transitions:
            if state in centre and any(all(map(list.__contains__, inputs, r)) for r in rings):
                return output
        return state

    return Rule(neighbours, next_state, settings["n_states"] == "2")


def orientations(ring: States, symmetries: str) -> set[States]:
    if symmetries in ("permute", "reflect"):
        return set(permutations(ring))
    turns = int(symmetries[6]) if symmetries.startswith("rotate") else 1
    rings = {ring[n:] + ring[:n] for n in range(0, len(ring), len(ring) // turns)}
    return rings | {ring[:1] + ring[:0:-1] for ring in rings if "reflect" in symmetries}


def tree(lines: list[str]) -> Rule:
    """From the last node, each neighbour and then the cell picks a child."""
    nodes = [[int(word) for word in line.split()[1:]] for line in lines if "=" not in line]
    corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)] * ("num_neighbors=8" in lines)

    def next_state(state: int, around: States) -> int:
        node = len(nodes) - 1
        for seen in (*around, state):
            node = nodes[node][seen]
        return node

    return Rule([*corners, (0, -1), (-1, 0), (1, 0), (0, 1)], next_state, len(nodes[0]) == 2)
