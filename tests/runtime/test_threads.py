import os
import sys

import pytest

from fastcore import runtime
from fastcore.runtime._system.cgroups import cpu_quota, memory_limit
from fastcore.runtime._system.threads import team_size
from tests.support import FAMILIES, run_python

SHOW_THREADS = "from fastcore import runtime; print(runtime.info().threads)"
needs_openmp = pytest.mark.skipif(not runtime.info().openmp, reason="needs OpenMP")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def test_the_default_follows_the_size_of_the_job():
    assert team_size(None, 1.9) == 1
    assert team_size(None, 1e30) == runtime.info().threads


@needs_openmp
def test_a_named_count_is_used_up_to_the_cap():
    assert [team_size(count, 0) for count in (1, 5, 10**30)] == [1, 5, 256]


@pytest.mark.parametrize(("count", "error"), [(0, ValueError), (1.5, TypeError), (True, TypeError)])
def test_bad_counts(count, error):
    with pytest.raises(error, match="threads must be"):
        team_size(count, 0)


def test_threadpoolctl_limits_the_default():
    threadpoolctl = pytest.importorskip("threadpoolctl")
    with threadpoolctl.threadpool_limits(1, "openmp"):
        assert runtime.info().threads == 1


@pytest.mark.native
def test_omp_num_threads_lowers_the_default_and_never_raises_it():
    assert int(run_python(SHOW_THREADS, env={"OMP_NUM_THREADS": "1"})) == 1
    assert int(run_python(SHOW_THREADS, env={"OMP_NUM_THREADS": "999"})) <= os.cpu_count()


@pytest.mark.native
@pytest.mark.parametrize("limit", ["1", "2"])
def test_all_the_work_is_done_when_openmp_gives_fewer_threads_than_were_asked_for(limit):
    run_python(
        """
        import numpy as np
        from fastcore import life, vecmath

        points = np.random.default_rng(0).random((3000, 3))
        cells = np.random.default_rng(0).integers(0, 2, (600, 600), np.uint8)
        for call in (
            lambda threads: vecmath.inverse_square(points, points[:, 0], threads=threads),
            lambda threads: life.step(cells, 70, threads=threads),
        ):
            assert np.array_equal(call(5), call(1))
        """,
        env={"OMP_THREAD_LIMIT": limit},
    )


@pytest.mark.native
@needs_linux
def test_affinity_limits_the_default():
    pin = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"
    assert int(run_python(pin, SHOW_THREADS)) == 1


@pytest.mark.native
@needs_linux
@pytest.mark.parametrize(
    ("package", "setting"),
    [*((name, {}) for name in ("runtime", *FAMILIES)), ("runtime", {"GOMP_SPINCOUNT": "77"})],
)
def test_libgomp_spins_briefly_unless_the_user_says(package, setting):
    shown = run_python(
        f"""
        import os
        os.dup2(1, 2)
        import fastcore.{package}
        print("left:", os.environ.get("GOMP_SPINCOUNT"))
        print("ours:", fastcore.runtime.spin._SHORT_SPIN["GOMP_SPINCOUNT"])
        """,
        env={"OMP_DISPLAY_ENV": "verbose", **setting},
    )
    assert f"left: {setting.get('GOMP_SPINCOUNT')}" in shown
    if "GOMP_CPU_AFFINITY" not in shown:
        pytest.skip("needs libgomp")
    ours = int(shown.partition("ours:")[2])
    assert 0 < ours < 300_000  # libgomp's own default.
    assert f"GOMP_SPINCOUNT = '{setting.get('GOMP_SPINCOUNT', ours)}'" in shown


WORKERS = """
import os
import numpy as np
from fastcore import vecmath

values = np.ones(1 << 20, np.float32)

def workers_after(threads):
    vecmath.rsqrt(values, out=values, threads=threads)
    return set(os.listdir("/proc/self/task"))
"""


@pytest.mark.native
@needs_linux
@needs_openmp
def test_one_team_serves_calls_of_every_size():
    run_python(
        WORKERS,
        """
        before, team = workers_after(1), workers_after(7)
        assert len(team - before) == 6
        for threads in (2, 7, None, 3, 1, 5) * 40:
            assert workers_after(threads) == team
        """,
    )


@pytest.mark.native
@needs_linux
@needs_openmp
def test_libgomp_lets_go_of_more_threads_than_cores_once_no_call_needs_them():
    shown = run_python(
        WORKERS,
        """
        import ctypes, time
        from fastcore.runtime._system import threads

        before = workers_after(1)
        workers_after(9)
        for _ in range(100):
            workers_after(2)
        deadline = time.monotonic() + 10
        if not hasattr(ctypes.CDLL(threads.__file__), "kmp_get_blocktime"):
            while len(workers_after(1) - before) > 1 and time.monotonic() < deadline:
                pass
            print(len(workers_after(1) - before))
        """,
        env={"OMP_NUM_THREADS": "2"},
    )
    if not shown:
        pytest.skip("needs libgomp")
    assert int(shown) == 1


@pytest.mark.native
@needs_linux
@pytest.mark.parametrize(("setting", "spin"), [({}, 1), ({"KMP_BLOCKTIME": "77"}, 77)])
def test_llvm_spins_briefly_unless_the_user_says_and_in_a_child_too(setting, spin):
    shown = run_python(
        """
        import ctypes, os
        from fastcore.runtime._system import threads

        spin = getattr(ctypes.CDLL(threads.__file__), "kmp_get_blocktime", None)
        if spin:
            if os.fork():
                os.wait()
            print(spin(), os.environ.get("KMP_BLOCKTIME"))
        """,
        env=setting,
    )
    if not shown:
        pytest.skip("needs LLVM's OpenMP")
    assert shown.splitlines() == [f"{spin} {setting.get('KMP_BLOCKTIME')}"] * 2


VERSION_2 = {
    "proc/self/cgroup": "0::/pod/app\n",
    "sys/fs/cgroup/pod/cpu.max": "250000 100000\n",
    "sys/fs/cgroup/pod/app/cpu.max": "max 100000\n",
    "sys/fs/cgroup/pod/memory.max": "max\n",
    "sys/fs/cgroup/pod/app/memory.max": "4096\n",
}
# A container sees its own group at the root of the mount, under a path that names the host's.
VERSION_1 = {
    "proc/self/cgroup": "4:memory:/docker/a1\n2:cpu,cpuacct:/docker/a1\n",
    "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "50000\n",
    "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
    "sys/fs/cgroup/memory/memory.limit_in_bytes": "8192\n",
}
UNLIMITED = VERSION_1 | {"sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1\n"}


@pytest.mark.parametrize(
    ("files", "cores", "memory"),
    [(VERSION_2, 3, 4096), (VERSION_1, 1, 8192), (UNLIMITED, None, 8192), ({}, None, None)],
)
def test_cgroup_limits(tmp_path, files, cores, memory):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert (cpu_quota(str(tmp_path)), memory_limit(str(tmp_path))) == (cores, memory)
