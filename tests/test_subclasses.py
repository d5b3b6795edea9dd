"""A subclass's instances keep their type and their own attributes when copied or pickled."""

import copy
import pickle

import pytest

from fastcore.board import Game
from fastcore.life import World
from fastcore.words import Dictionary, Grid


class Garden(World):
    __slots__ = ("owner",)


class Match(Game):
    pass


class Puzzle(Grid):
    pass


class Glossary(Dictionary):
    pass


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, through_pickle])
def test_a_world(duplicate):
    garden = Garden([[1, 1, 1], [0, 0, 0], [0, 0, 0], [0, 0, 0]], boundary="dead")
    garden.owner, garden.log = "me", [garden]
    garden.step()
    twin = duplicate(garden)
    garden.step()
    assert (type(twin), twin.owner, twin.generation, twin.population) == (Garden, "me", 1, 2)
    assert twin.log[0] is (garden if duplicate is copy.copy else twin)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, through_pickle])
@pytest.mark.parametrize(
    "value",
    [Match(3, 4), Puzzle(["ab", "cd"], clues={"1A": "First"}), Glossary(["cat"])],
    ids=lambda value: type(value).__name__,
)
def test_an_immutable_value(value, duplicate):
    value.owner = "me"
    twin = duplicate(value)
    assert (type(twin), twin.owner, repr(twin)) == (type(value), "me", repr(value))
