"""HashLife takes the memory that a pattern has a use for, and no more."""

import sys

import pytest

from tests import support

pytestmark = [
    pytest.mark.native,
    pytest.mark.skipif(support.SANITIZED or sys.platform != "linux", reason="reads /proc"),
]

SETUP = """
import resource
from fastcore import life
acorn = life.loads("bo$3bo$2o2b3o!")

def megabytes(field):
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) >> 10 for line in status if line.startswith(field))

def step_on(universe, steps):
    for _ in range(steps):
        universe.step(10**5)
    assert universe.pattern == acorn.advance(steps * 10**5)
"""


def test_a_small_pattern_stays_small():
    """Without collection these steps take 300 MB."""
    script = "step_on(life.Universe(acorn), 20_000); print(megabytes('VmHWM'))"
    assert int(support.run_python(SETUP, script)) < 200


def test_it_collects_when_the_system_has_no_more():
    support.run_python(
        SETUP,
        """
        _, hard = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (megabytes("VmSize") + 20 << 20, hard))
        step_on(life.Universe(acorn, engine="hashlife"), 3000)
        """,
    )
