import math

import numpy as np
import pytest

from fastcore.runtime.checks import brief, seconds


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
