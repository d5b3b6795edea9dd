"""Four loops that people write with small Life patterns, and their peers.

Each loop is timed whole, after a run on other inputs: placing the patterns and parsing the rules
are part of it. Only `parts_by_objects` and `rule_search` need more than release 0.2.0 has.
"""

import random
import re
import subprocess
from itertools import product
from pathlib import Path

import numpy as np

from fastcore import life

HERSCHEL = "o$obo$3o$2bo!"
R_PENTOMINO = "b2o$2o$bo!"
GLIDER = "bo$2bo$3o!"
BLOCK = "2o$2o!"
EATER = "2o$obo$2bo$2b2o!"


def square(reach):
    return product(range(-reach, reach + 1), repeat=2)


# A catalyst search. Its peer is the same code under 0.2.0.


def catalyst_search(active=HERSCHEL, catalysts=(BLOCK, EATER), generations=100, reach=16):
    """The places at which a still life changes a reaction, and is whole again at the end."""
    start = life.loads(active)
    undisturbed = start.advance(generations)
    found = []
    for text, turns in product(catalysts, range(4)):
        catalyst = life.loads(text).rotate(turns)
        for x, y in square(reach):
            if max(abs(x), abs(y)) < 8:
                continue
            placed = catalyst.shift(x, y)
            end = (start | placed).advance(generations)
            if end & placed == placed and end - placed != undisturbed:
                found.append((text, turns, x, y))
    return found


# Set operations and hashing. The peer holds cells as Python's own sets do.


def two_small_patterns():
    return life.loads(R_PENTOMINO).advance(20), life.loads(HERSCHEL).advance(17)


def arrangements(first, second, reach=20):
    """How many different patterns arise when `second` is laid over `first` at every offset."""
    return len({first | second.shift(x, y) for x, y in square(reach)})


def as_set(pattern):
    return frozenset(map(tuple, pattern.to_cells()[0].tolist()))


def arrangements_of_sets(first, second, reach=20):
    return len({first.union([(u + x, v + y) for u, v in second]) for x, y in square(reach)})


# Three-glider collisions. The peer is 0.2.0, with `parts_by_labels`.


def collide(parts_of, count=1000, seed=0):
    """For each random collision, its lifespan and its parts, or None if it lasts too long."""
    chance, glider = random.Random(seed), life.loads(GLIDER)
    salvos = [
        [glider.advance(phase).shift(-9, -9).rotate(turns) for phase in range(4)]
        for turns in range(4)
    ]
    results = []
    for _ in range(count):
        a, b, c = (
            chance.choice(phases).shift(chance.randrange(-3, 4), chance.randrange(-3, 4))
            for phases in chance.sample(salvos, 3)
        )
        start = a | b | c
        lifespan = start.settle(max_generations=500).lifespan
        results.append(None if lifespan is None else (lifespan, parts_of(start.advance(lifespan))))
    return results


def parts_by_objects(ash):
    return [(part.apgcode, part.pattern.bounds) for part in ash.objects()]


_codes = {}


def parts_by_labels(ash):
    """Cells within two of each other are one part, so this joins some objects and splits others."""
    from scipy import ndimage

    if not ash:
        return []
    left, top, width, height = ash.bounds
    cells = ash.to_array((left, top, width + 1, height + 1))
    wide = cells | np.roll(cells, 1, 0)
    labels, _ = ndimage.label(wide | np.roll(wide, 1, 1), np.ones((3, 3)))
    parts = []
    for number, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
        own = (cells[rows, columns] * (labels[rows, columns] == number))[:-1, :-1]
        if (key := (own.shape, own.tobytes())) not in _codes:
            _codes[key] = life.Pattern.from_array(own).classify(max_generations=30).apgcode
        parts.append((_codes[key], (left + columns.start, top + rows.start, *own.shape[::-1])))
    return parts


# A search of rules. The peer only runs the pattern under each, and says nothing of what it became.

HENSEL = ["", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce", ""]


def rules_near_life(count=1000, seed=0, change=0.15):
    """Life with some conditions changed. None has B0, B1 or B2a, as those nearly always explode."""
    chance = random.Random(seed)

    def half(counts, barred):
        text = ""
        for n, letters in enumerate(HENSEL):
            kept = [
                letter
                for letter in letters or [""]
                if (n in counts) != (chance.random() < change) and f"{n}{letter}" not in barred
            ]
            text += f"{n}{''.join(kept)}" if kept else ""
        return text

    return [f"B{half({3}, {'0', '1c', '1e', '2a'})}/S{half({2, 3}, ())}" for _ in range(count)]


def rule_search(rules, text=R_PENTOMINO, generations=200):
    """What one pattern becomes under each rule."""
    pattern = life.loads(text)
    return [
        pattern.with_rule(rule).classify(max_generations=generations, max_population=200)
        for rule in rules
    ]


def write_bgolly_script(folder, rules, text=R_PENTOMINO, generations=200):
    """The files for `run_bgolly_script`. Writing them is not timed."""
    lines = []
    for number, rule in enumerate(rules):
        Path(folder, f"{number}.rle").write_text(f"x = 0, y = 0, rule = {rule}\n{text}\n")
        lines += ["new", f"load {number}.rle", f"step {generations}"]
    Path(folder, "script").write_text("\n".join(lines) + "\n")


def run_bgolly_script(folder):
    """The last population under each rule, from one process."""
    command = ["bgolly", "--exec", "script", "0.rle"]
    said = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return [int(n.replace(",", "")) for n in re.findall(r"^[\d,]+: ([\d,]+)$", said, re.M)]
