"""Grids and files that the tests of the formats share."""

import json
from pathlib import Path

from fastcore.words import Dictionary, Grid

DATA = Path(__file__).parent / "data"
FARM = Dictionary(["cat", "cow", "tin", "win"])
ROWS = ("cat", ".#.", "..n")
CLUED = Grid(
    ROWS,
    title="Pets & <b>co</b>",
    author="Zoë",
    copyright="© 2026",
    notes="Two\nlines",
    clues={"1A": "1 < 2", "3-across": "Triumph", "2 down": "Métal"},
    circles={(0, 0), (2, 1)},
)
ZONE = {"clue": "The corners", "cells": [[1, 1], [3, 1], [1, 3], [3, 3]]}


def farm_ipuz(folder, **fields):
    """CAT, COW, TIN and WIN, loaded from a file with these other fields."""
    path = folder / "farm.ipuz"
    Grid(["cat", "o#i", "win"]).save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))
    return Grid.load(path)


def named_entries(grid):
    """In the sample files each clue ends with its answer. These are the answers that are right."""
    entries = {grid.entry(name).upper(): clue for name, clue in grid.clues.items()}
    return sorted(entry for entry, clue in entries.items() if clue.endswith(f"for {entry}"))
