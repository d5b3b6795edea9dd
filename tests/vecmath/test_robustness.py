from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from fastcore import vecmath
from tests import support

pytestmark = pytest.mark.native

IMPORTS = "import numpy as np\nfrom fastcore.vecmath import *\n"


def test_fork():
    support.assert_survives_fork(
        IMPORTS + "v = np.arange(9e5).reshape(-1, 3)",
        "rsqrt(v, threads=2).tobytes(), normalize(v, threads=2).tobytes()",
    )


def test_eight_threads_share_an_input():
    vectors = np.arange(9e5).reshape(-1, 3)

    def work(_):
        return vecmath.rsqrt(vectors).tobytes(), vecmath.normalize(vectors).tobytes()

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, range(16))) == {work(0)}


@pytest.mark.parametrize(
    "call",
    [
        "rsqrt(huge, out=huge)",
        "normalize(huge, out=huge)",
        "normalize(huge[::2], out=huge[::2])",
        "worst_error(0x5E000000)",
        "best_magic(steps=3)",
    ],
)
def test_ctrl_c(call):
    support.assert_interruptible(IMPORTS + "huge = np.zeros((1 << 28, 4), np.float32)", call)


def test_memory_error():
    setup = IMPORTS + "ones = np.broadcast_to(1.0, (1 << 24, 3))"
    support.assert_memory_error(setup, "rsqrt(ones)")
    support.assert_memory_error(setup, "normalize(ones)")


def test_no_leak():
    support.assert_no_leak(
        IMPORTS + "v = np.ones((9, 3))", "rsqrt(v), rsqrt(v, threads=2), normalize(v.T)", calls=8000
    )


@pytest.mark.huge
def test_more_than_two_billion_elements():
    support.run_python(
        IMPORTS,
        """
        values = np.zeros(2**31 + 4096, np.float32)
        values[-1] = 4
        rsqrt(values, method="exact", out=values)
        assert values[-2:].tolist() == [np.inf, 0.5] and values[2**31] == np.inf
        values[:-2], values[-2:] = 1, (3, 4)
        normalize(values.reshape(-1, 2), out=values.reshape(-1, 2))
        assert (values[-2:] == np.float32([0.6, 0.8])).all()
        """,
    )
