import math

import numpy as np
import pytest

from fastcore.runtime.checks import (
    brief,
    callback,
    flag,
    number,
    pair,
    random_seed,
    seconds,
    seed_bits,
)


def test_durations_of_any_size():
    given = [0, np.float32(0.5), math.inf, 10**400]
    assert [seconds("timeout", value) for value in given] == [0, 0.5, math.inf, math.inf]


@pytest.mark.parametrize(
    ("value", "error"), [(-1, ValueError), (math.nan, ValueError), ("1", TypeError)]
)
def test_bad_durations(value, error):
    with pytest.raises(error, match="timeout must be"):
        seconds("timeout", value)


@pytest.mark.parametrize("value", [10**5000, "\x1b\n" * 999, np.zeros((99, 99))], ids=range(3))
def test_a_value_in_a_message_is_short_and_plain(value):
    assert len(brief(value)) <= 60
    assert brief(value).isprintable()


def test_a_flag_is_a_boolean_one_or_zero():
    given = [True, np.True_, 1, np.uint8(1), False, np.False_, 0]
    assert [repr(flag("ages", value)) for value in given] == ["True"] * 4 + ["False"] * 3


@pytest.mark.parametrize("value", ["no", "", None, 2, 1.0, [], np.ones(2, bool)], ids=repr)
def test_bad_flags(value):
    with pytest.raises(TypeError, match="ages must be True or False"):
        flag("ages", value)


def test_seeds():
    given = [0, 7, 2**64 - 1, 2**64, -1, -7, 10**5000]
    assert [random_seed(seed) for seed in given] == given
    bits = [seed_bits(seed) for seed in given]
    assert bits[:3] == given[:3]
    assert len({each for each in bits if 0 <= each < 2**64}) == len(given)
    assert random_seed(None) != random_seed(None)


def test_numbers_and_pairs():
    assert number("zoom", np.float32(0.5), low=0, high=0.5) == 0.5
    assert pair("size", np.array([3, 4]), "(w, h)") == (3, 4)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: random_seed("7"), TypeError, "seed must be an integer or None, not '7'"),
        (lambda: callback("progress", 1), TypeError, "progress must be a function or None"),
        (lambda: number("zoom", True), TypeError, "zoom must be a number"),
        (lambda: number("zoom", math.nan), ValueError, "zoom must be finite"),
        (lambda: number("zoom", -(10**400)), ValueError, "zoom must be finite"),
        (lambda: number("zoom", -1, low=0), ValueError, "zoom must be at least 0, not -1"),
        (lambda: number("zoom", 2, high=1), ValueError, "zoom must be at most 1, not 2"),
        (lambda: pair("size", "34", "(w, h)"), TypeError, r"size must be \(w, h\), not '34'"),
        (lambda: pair("size", [1, 2, 3], "(w, h)"), ValueError, r"size must be \(w, h\)"),
    ],
)
def test_an_error_names_the_argument(call, error, message):
    with pytest.raises(error, match=message):
        call()
