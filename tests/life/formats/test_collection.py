"""Every pattern that Golly comes with, at load and 100 generations later, against bgolly."""

import zipfile
from collections import Counter

import numpy as np
import pytest

from fastcore import life
from tests.life.plane.test_golly import COLLECTION, RULES_FOLDER, assert_golly_agrees

REFUSALS = {"JvN29.rule": 10, "Nobili32.rule": 6, "Hutton32.rule": 3, "state 6": 1}


def patterns(scratch):
    """Each file, its member if it is a zip, and the file that bgolly is given for it."""
    for path in sorted(COLLECTION.rglob("*.*")):
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                archive.extractall(scratch)
                members = [name for name in archive.namelist() if name.endswith((".rle", ".mc"))]
            yield from ((path, member, scratch / member) for member in members)
        elif path.suffix != ".lua":
            yield path, None, path


def is_heavy(pattern):
    """Whether bgolly takes long over it."""
    _, _, width, height = pattern.grid_bounds or (0, 0, 0, 0)
    rule = life.Rule.from_name(pattern.rule)
    return max(pattern.population, width * height // 4) > 5000 or max(rule.radius, rule.states) > 99


@pytest.mark.parametrize(
    ("heavy", "count"),
    [
        pytest.param(False, 232, marks=pytest.mark.system),
        pytest.param(True, 107, marks=pytest.mark.slow),
    ],
)
def test_the_collection(heavy, count, tmp_path):
    tally, compared = Counter(), 0
    for path, member, for_golly in patterns(tmp_path):
        try:
            pattern = life.load(path, member=member)
        except ValueError as error:
            tally[next((reason for reason in REFUSALS if reason in str(error)), str(error))] += 1
            continue
        tally["in a zip" if member else "alone"] += 1
        if is_heavy(pattern) != heavy:
            continue
        given, compared = for_golly, compared + 1
        if b"rule = LifeHistory" in (content := for_golly.read_bytes()):
            given = tmp_path / "as_life.rle"
            given.write_bytes(content.replace(b"rule = LifeHistory", b"rule = B3/S23"))
        for generations in 0, 100:
            assert_golly_agrees(given, pattern, generations, tmp_path)
    assert tally == {"alone": 323, "in a zip": 16, **REFUSALS}
    assert compared == count


@pytest.mark.system
def test_the_lifehistory_files_with_their_marks(tmp_path):
    compared = 0
    for path, member, for_golly in patterns(tmp_path):
        if b"rule = LifeHistory" in for_golly.read_bytes():
            pattern, compared = life.load(path, member=member, marks=True), compared + 1
            assert pattern.states == 7
            assert_golly_agrees(for_golly, pattern, 100, tmp_path)
    assert compared == 6


@pytest.mark.system
def test_lifehistory_is_gollys_table():
    cells = np.random.default_rng(0).choice([0, 0, 1, 1, 1, 2, 3, 3, 4, 5, 5, 6], (300, 300))
    table = life.load_rule(RULES_FOLDER / "LifeHistory.rule")
    assert (table.history, bool(table.source)) == (False, True)
    assert np.array_equal(life.step(cells, rule="LifeHistory"), life.step(cells, rule=table))
