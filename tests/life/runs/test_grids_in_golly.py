"""Bounded grids and Hensel's letters, with `bgolly` as the judge."""

import re
import subprocess

import numpy as np
import pytest

from fastcore import life
from fastcore.life._rules.rule import parse_rule
from tests.life.soups import LETTERS, grids, soup

pytestmark = pytest.mark.system


def run_golly(cells, rule, generations, folder):
    """Golly's name for the rule, and the cells within their bounds."""
    height, width = cells.shape
    body = "$".join("".join(".ABCDEFG"[state] for state in row) for row in cells)
    (folder / "in.rle").write_text(
        f"#CXRLE Pos={-(width // 2)},{-(height // 2)}\n"
        f"x = {width}, y = {height}, rule = {rule}\n{body}!\n"
    )
    algorithm = "Generations" if parse_rule(rule).states > 2 else "QuickLife"
    command = ["bgolly", "-a", algorithm, "-m", str(generations), "-o", "out.rle", "in.rle"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    header, body = (folder / "out.rle").read_text().split("\n", 1)
    width, name = re.fullmatch(r"x = (\d+), y = \d+, rule = (\S+)", header).groups()
    body = re.sub(r"(\d+)(\D)", lambda run: run[2] * int(run[1]), body.replace("\n", ""))
    rows = body.rstrip("!").replace("b", ".").replace("o", "A").split("$")
    return name, [[".ABCDEFG".index(cell) for cell in row.ljust(int(width), ".")] for row in rows]


def cropped(cells):
    rows, columns = np.nonzero(cells)
    return cells[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1].tolist()


@pytest.mark.parametrize("rule", ["B34/S234", "B2-a3/S12-k4i", "345/24/4"])
@pytest.mark.parametrize(("width", "height"), [(22, 22), (21, 21), (24, 13), (15, 18)])
def test_every_kind_of_grid(tmp_path, rule, width, height):
    cells = soup(height, width, states=parse_rule(rule).states)
    for grid in grids(width, height):
        name, expected = run_golly(cells, f"{rule}:{grid}", 90, tmp_path)
        assert str(parse_rule(f"{rule}:{grid}")) == name
        assert cropped(life.step(cells, 90, rule=name)) == expected, grid


@pytest.mark.parametrize("count", range(1, 8))
def test_every_hensel_letter(tmp_path, count):
    cells = soup(64, 64)
    for letter in LETTERS[count]:
        rule = f"B{count}{letter}/S{count}-{letter}:T64,64"
        name, expected = run_golly(cells, rule, 1, tmp_path)
        assert str(parse_rule(rule)) == name
        assert cropped(life.step(cells, rule=rule)) == expected, rule
