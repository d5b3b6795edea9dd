"""Each family of rules against bgolly. Debian's is older than HROT notation."""

import numpy as np
import pytest

from fastcore import life
from tests.life import soups
from tests.life.plane.test_golly import RULES_FOLDER, assert_golly_agrees
from tests.life.rules.samples import KINDS, LARGER, TABLES, TRUTH_TABLES, as_rule, random_table
from tests.life.samples import soup

pytestmark = pytest.mark.system

RULES = TRUTH_TABLES | TABLES | LARGER | {"history": "LifeHistory"}  # It has no other History rule.


def assert_agrees(text, suffix, scratch, generations=20):
    rule = as_rule(text)
    if rule.source:
        (scratch / f"{rule.name}.rule").write_text(text.rpartition("\n")[0] + "\n")
    pattern = soup(1, 14, 14, rule)
    pattern.save(scratch / f"ours{suffix}")
    assert_golly_agrees(scratch / f"ours{suffix}", pattern, generations, scratch)


@pytest.mark.parametrize("name", RULES)
def test_the_plane(name, tmp_path):
    assert_agrees(RULES[name], ".rle", tmp_path)


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
def test_every_neighbourhood_and_symmetry(kind, tmp_path):
    assert_agrees(random_table(*kind, seed=2), ".mc", tmp_path, 3)


@pytest.mark.parametrize(
    ("name", "grid"),
    [(name, grid) for name in ("map", "hexagonal", "tree") for grid in soups.grids(14, 14)]
    + [(name, grid) for name in LARGER for grid in ("T14,15", "P15,14")],
)
def test_grids(name, grid, tmp_path):
    assert_agrees(f"{RULES[name]}:{grid}", ".rle", tmp_path)


def test_larger_than_life_with_birth_on_0(tmp_path):
    assert_agrees("R2,C0,M1,S3..9,B0..4,NM:P20,20", ".rle", tmp_path, 5)


def test_a_table_and_its_tree_are_one_rule():
    both = [path for path in RULES_FOLDER.glob("*.rule") if b"@TABLE" in path.read_bytes()]
    texts = [text for path in both if "\n@TREE" in (text := path.read_text("latin-1"))]
    assert len(texts) == 6
    for text in texts:
        table, tree = (
            life.Rule.from_text(text.replace(f"@{kind}", "@NOT")) for kind in ("TREE", "TABLE")
        )
        cells = soups.soup(300, 300, states=table.states)
        assert np.array_equal(life.step(cells, rule=table), life.step(cells, rule=tree))


def test_gollys_wireworld_is_ours():
    assert life.Rule.from_name("WireWorld", rules=RULES_FOLDER) == life.Rule.from_name("WireWorld")
