import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from fastcore import vecmath
from tests import support

pytestmark = pytest.mark.native

IMPORTS = "import numpy as np\nfrom fastcore.vecmath import *\n"


def test_fork():
    support.assert_survives_fork(
        IMPORTS + "p = np.random.default_rng(0).random((999, 3))",
        "inverse_square(p, p[:, 0], threads=2).tobytes(), "
        "pairs_within(p, 0.1, threads=2)[0].tobytes(), "
        "neighbours(p, 0.1, threads=2).push.tobytes()",
    )


def test_eight_threads_share_an_input():
    points = np.random.default_rng(0).random((999, 3))

    def work(_):
        field, near = vecmath.inverse_square(points, points[:, 0]), vecmath.neighbours(points, 0.1)
        return support.digest(field, near.push, *vecmath.pairs_within(points, 0.1))

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, range(16))) == {work(0)}


@pytest.mark.parametrize(
    "call",
    [
        "inverse_square(p, p[:, 0])",
        "inverse_square(p, p[:, 0], targets=p)",
        "potential(p, p[:, 0] - 0.5, tolerance=1e-4)",
        "overlapping(np.c_[p, p + 1][:30_000], threads=1)",
        "pairs_within(p / 9, 1, others=p / 9 + 0.8)",
        "neighbours(p, 1)",
    ],
)
def test_ctrl_c(call):
    support.assert_interruptible(
        IMPORTS + "p = np.random.default_rng(0).random((200_000, 3))", call
    )


@pytest.mark.parametrize("call", ["inverse_square(p, p[:, 0])", "neighbours(p, 1)"])
def test_ctrl_c_where_fused_operations_may_be_library_calls(call):
    baseline = "import os\nos.environ['FASTCORE_ISA'] = 'baseline'\n"
    support.assert_interruptible(
        baseline + IMPORTS + "p = np.random.default_rng(0).random((30_000, 3))", call
    )


@pytest.mark.parametrize(
    "call",
    [
        "inverse_square(p, p[:, 0], threads=1)",
        "potential(p, p[:, 0], tolerance=0.1, threads=1)",
        "overlapping(np.c_[p, p][:9000], threads=1)",
        "pairs_within(p[:9000], 1, threads=1)",
        "neighbours(p, 1, threads=1)",
    ],
)
def test_memory_error(call):
    after = "assert neighbours(p[:2], 1).count.tolist() == [1, 1]"
    support.assert_memory_error(IMPORTS + "p = np.ones((300_000, 2))", call, after)


@pytest.mark.skipif(
    support.SANITIZED or sys.platform != "linux", reason="needs Linux's own allocator"
)
def test_a_large_call_keeps_little_of_its_memory():
    growth = support.run_python(
        IMPORTS + "import mmap",
        """
        def resident():
            with open("/proc/self/statm") as statm:
                return int(statm.read().split()[1]) * mmap.PAGESIZE

        p = np.random.default_rng(0).random((1_500_000, 3))
        before = resident()
        neighbours(p, 1e-4, values=p)
        print(resident() - before)
        """,
    )
    assert int(growth) < 36 << 20


def test_no_leak():
    support.assert_no_leak(
        IMPORTS + "p = np.random.default_rng(0).random((40, 3))",
        "inverse_square(p, p[:, 0]), pairs_within(p, 1), neighbours(p, 1, values=p), "
        "overlapping(np.c_[p, p].tolist())",
        calls=3000,
    )
