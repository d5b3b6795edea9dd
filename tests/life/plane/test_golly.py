"""Checks against bgolly, and against Golly's pattern collection where Debian installs it."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from fastcore import life
from fastcore.life._rules.background import strobes
from fastcore.life._rules.forms.diagram import Diagram
from fastcore.life._rules.forms.totals import Totals
from fastcore.life._rules.rule import parse_rule
from tests.life.samples import GENERATIONS_RULES, GUN, TWO_STATE_RULES, soup
from tests.life.soups import grids

pytestmark = pytest.mark.system

COLLECTION = Path("/usr/share/golly/Patterns")
RULES_FOLDER = Path("/usr/share/golly/Rules")


def golly_algorithm(rule):
    if rule.source or isinstance(rule.form, Diagram):
        return "RuleLoader"
    if isinstance(rule.form, Totals):
        return "Larger than Life"
    return "Generations" if rule.states > 2 else "QuickLife" if strobes(rule) else "HashLife"


def assert_golly_agrees(path, pattern, generations, scratch):
    """bgolly runs the file to the same population, cells, position, rule and generation."""
    ours, rule = pattern.advance(generations), parse_rule(pattern.rule)
    algorithm = golly_algorithm(rule)
    # These two save no macrocell files, and bgolly's RLE has the cells alone.
    output = scratch / ("out.rle" if algorithm in ("QuickLife", "Larger than Life") else "out.mc")
    options = ["-i", str(generations)] * (generations > 0 and not rule.topology)
    folder = next(
        (f for f in (scratch, path.parent) if (f / f"{rule.name}.rule").exists()), RULES_FOLDER
    )
    options += "-s", f"{folder}/", "-o", output
    command = ["bgolly", "-a", algorithm, "-m", str(ours.generation), *options, path]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    last = re.findall(r"^([\d,]+): ([\d,]+)$", printed, re.MULTILINE)[-1]
    assert last == (f"{ours.generation:,}", f"{ours.population:,}"), path
    rules = folder / f"{rule.name}.rule" if rule.source else None
    theirs = life.load(output, rules=rules, marks=rule.history)
    if output.suffix == ".rle":
        assert ours.rule == theirs.rule, path
        assert np.array_equal(ours.to_array(), theirs.to_array()), path
    else:
        assert ours == theirs, path


RULES = [*TWO_STATE_RULES, *GENERATIONS_RULES, "B3/S23:T0,40", "B2/S:P50,0", "345/2/4:K60*,50"]


@pytest.mark.parametrize(
    ("rule", "suffix"),
    [(rule, ".rle") for rule in RULES]
    + [(rule, ".mc") for rule in RULES if not strobes(parse_rule(rule))]
    + [("B3/S23", ".rle.gz"), ("B3/S23", ".mc.gz")],
)
def test_golly_reads_and_runs_what_we_write(rule, suffix, tmp_path):
    pattern = soup(1, 20, 30, rule, origin=(-21, -7)).advance(3)
    path = tmp_path / f"ours{suffix}"
    pattern.save(path)
    for generations in 0, 151:
        assert_golly_agrees(path, pattern, generations, tmp_path)


@pytest.mark.parametrize("grid", [*grids(22, 22), "T0,22", "P22,0"])
@pytest.mark.parametrize(
    ("rule", "suffix"),
    [("B03/S23", ".rle"), ("B0124-k/S1c25", ".rle"), ("B0134/S238", ".rle"), ("B0134/S238", ".mc")],
)
def test_golly_runs_b0_on_every_grid(rule, suffix, grid, tmp_path):
    path = tmp_path / f"ours{suffix}"
    for start, generations in (0, 41), (3, 41), (3, 40):
        pattern = soup(1, 22, 22, f"{rule}:{grid}").advance(start)
        pattern.save(path)
        assert_golly_agrees(path, pattern, generations, tmp_path)


def test_golly_reads_huge_macrocells(tmp_path):
    pattern = GUN.advance(2**70 + 5).shift(-(2**66) - 1, 12345)
    pattern.save(tmp_path / "ours.mc")
    subprocess.run(
        ["bgolly", "-h", "-m", "0", "-o", tmp_path / "out.mc", tmp_path / "ours.mc"],
        capture_output=True,
        check=True,
    )
    theirs = life.load(tmp_path / "out.mc")
    assert (theirs, theirs.generation) == (pattern, pattern.generation)


def test_golly_reads_plaintext(tmp_path):
    GUN.save(tmp_path / "ours.cells")
    assert_golly_agrees(tmp_path / "ours.cells", GUN, 0, tmp_path)


def test_metacatacryst_in_64_megabytes():
    pattern = life.load(COLLECTION / "HashLife/metacatacryst.mc")
    assert pattern.advance(2**30, max_memory=64_000_000).population == 6_493_591_742
