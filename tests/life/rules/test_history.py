import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest

from fastcore import life
from tests.life.soups import soup

DATA = Path(__file__).parents[1] / "data"
MARKED = "x = 5, y = 1, rule = {}\nABCDE!"


@pytest.mark.parametrize("engine", ["tiles", "hashlife"])
def test_all_seven_states_run_as_in_golly_5(engine):
    start, end = (
        life.load(DATA / f"history_highlife{suffix}.rle", marks=True) for suffix in ("", "_20")
    )
    assert np.array_equal(start.advance(20, engine=engine).to_array(), end.to_array())


@pytest.mark.parametrize("plain", ["B3/S23", "B2-a/S12", "B36/S23:K20*,16"])
def test_without_state_6_the_odd_states_follow_the_plain_rule(plain):
    name, colon, grid = plain.partition(":")
    start = life.Pattern.from_array(soup(12, 12, states=6), rule=f"{name}History{colon}{grid}")
    assert start.advance(30).with_rule(plain) == start.with_rule(plain).advance(30)
    assert start.with_rule(plain).population == np.sum(start.to_array() % 2) < start.population


@pytest.mark.parametrize(
    ("rule", "plain"), [("LifeHistory", "B3/S23"), ("B36/S23History:T9,8", "B36/S23:T9,8")]
)
def test_a_file_loads_as_the_plain_rule_unless_its_marks_are_asked_for(rule, plain):
    bare, marked = (life.loads(MARKED.format(rule), marks=marks) for marks in (False, True))
    assert (bare.rule, bare.to_array().tolist()) == (plain, [[1, 0, 1, 0, 1]])
    assert (marked.rule, marked.to_array().tolist()) == (rule, [[1, 2, 3, 4, 5]])
    assert marked.with_rule(plain) == bare
    with pytest.raises(ValueError, match=r"line 2: .*state 6.*marks=True"):
        life.loads(MARKED.format(rule).replace("E", "F"))
    with pytest.raises(ValueError, match="no state 7"):
        life.loads(MARKED.format(rule).replace("E", "G"), marks=True)


def test_other_files_ignore_the_option():
    for text in "3o!", "x = 2, y = 1, rule = 345/2/7\nBF!":
        assert life.loads(text, marks=True) == life.loads(text)


@pytest.mark.parametrize("name", ["saved.rle", "saved.mc.gz"])
def test_saving_and_pickling_keep_the_marks(name, tmp_path):
    pattern = life.load(DATA / "history_highlife.rle", marks=True).shift(40, -3)
    with warnings.catch_warnings(action="error"):
        pattern.save(tmp_path / name)
    assert life.load(tmp_path / name, marks=True) == pattern == pickle.loads(pickle.dumps(pattern))
    assert pickle.loads(pickle.dumps(life.Universe(pattern))).pattern == pattern
    assert "@RULE" not in pattern.dumps()


def test_marks_alone_leave_an_empty_plain_pattern():
    marks = life.loads("x = 2, y = 1, rule = LifeHistory\nBF!", marks=True)
    assert (marks.population, bool(marks.with_rule("Life"))) == (2, False)
    assert marks.with_rule("B2/SHistory").population == 2


@pytest.mark.parametrize("rule", ["B03/S23History", "345/2/4History", "B2/S34HHistory"])
def test_other_rules_have_no_history(rule):
    with pytest.raises(ValueError, match="History follows a B/S or Hensel rule"):
        life.Rule.from_name(rule)
