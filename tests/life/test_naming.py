import pytest

from fastcore import life
from fastcore.life._objects.names import NAMES


def test_each_object_that_a_census_names():
    for code, name in NAMES.items():
        pattern = life.named(name.upper().replace("-", " "))
        assert (pattern.name, pattern.bounds[:2]) == (name, (0, 0))
        assert pattern.classify().apgcode == code


@pytest.mark.parametrize(
    ("name", "cells", "lifespan"),
    [
        ("R-pentomino", 5, 1103),
        ("B-heptomino", 7, 148),
        ("pi-heptomino", 7, 173),
        ("Herschel", 7, 128),
        ("acorn", 7, 5206),
        ("diehard", 7, 130),
    ],
)
def test_the_methuselahs_live_as_long_as_is_known(name, cells, lifespan):
    pattern = life.named(name)
    assert (pattern.bounds[:2], pattern.population) == ((0, 0), cells)
    assert (pattern.name, pattern.settle().lifespan) == (name, lifespan)


@pytest.mark.parametrize(("name", "period"), [("gosper_glider_gun", 30), ("Simkin gun", 120)])
def test_a_gun_adds_a_glider_in_each_period(name, period):
    gun = life.named(name)
    assert (gun.bounds[:2], gun.population) == ((0, 0), 36)
    assert (gun.advance(period) - gun).classify().apgcode == "xq4_153"
    assert not gun - gun.advance(period)


@pytest.mark.parametrize(
    ("name", "offered"),
    [("pulser", "'pulsar'"), ("gun", "'Gosper glider gun', 'Simkin"), ("", "'")],
)
def test_an_unknown_name_is_offered_the_nearest(name, offered):
    with pytest.raises(ValueError, match=f"the nearest: {offered}"):
        life.named(name)
    with pytest.raises(TypeError, match="name must be a string"):
        life.named(name.encode())
