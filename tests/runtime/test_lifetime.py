"""Kernels that are running in other threads when the process ends or forks."""

import ctypes
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from fastcore.runtime._system import parallel
from fastcore.runtime.caching import lazy
from tests.support import SANITIZED, run_python

pytestmark = pytest.mark.native

forks = pytest.mark.skipif(
    SANITIZED or sys.platform != "linux",
    reason="needs Linux's fork, without AddressSanitizer, whose allocator can hang a child",
)

SETUP = """
import ctypes, os, signal, sys, threading, time
import numpy as np
from fastcore import board, life, raster, vecmath, words

noise = np.random.default_rng(0).integers(2, size=(600, 600), dtype=np.uint8)
seeds, english = life.loads("x = 2, y = 2, rule = B2/S\\n2o$bo!"), words.Dictionary.english()

def keep_running(call):
    def loop():
        while True:
            call()

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    return thread

def in_child(call):
    if not (child := os.fork()):
        signal.alarm(60)
        os._exit(0 if call() else 1)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

def smoke(threads):
    canvas = raster.Canvas(900, 900)
    canvas.draw_many([raster.Sprite([[(9, 9, 9, 9)]])], [0] * 9000, 0, 0, scale=900)
    canvas.render(threads=threads)

def out_of_time():
    try:
        board.Game(19, 19, 5).solve(timeout=0.3)
    except TimeoutError:
        pass
"""

# The threads give way until Python has gone, and then the process lingers for them. It sleeps in
# the `write` of a stream, which C flushes last of all, after OpenMP's own destructors.
LINGER = """
libc = ctypes.CDLL(None)
libc.fopencookie.restype = ctypes.c_void_p

class StreamFunctions(ctypes.Structure):
    _fields_ = [(name, ctypes.c_void_p) for name in ("read", "write", "seek", "close")]

sleep = StreamFunctions(write=ctypes.cast(libc.usleep, ctypes.c_void_p))
libc.fputs(b"x", ctypes.c_void_p(libc.fopencookie(ctypes.c_void_p(300_000), b"w", sleep)))
core = [min(os.sched_getaffinity(0))]
os.sched_setaffinity(0, core)
for thread in threads:
    os.sched_setaffinity(thread.native_id, core)
    os.setpriority(os.PRIO_PROCESS, thread.native_id, 19)
"""


@pytest.mark.parametrize(
    "calls",
    [
        ["life.step(noise, 10**9, threads=n)", "life.step(noise, 10**9, method='halo', threads=n)"],
        ["seeds.advance(10**9, engine='tiles')", "seeds.advance(10**9, engine='hashlife')"],
        ["smoke(n)", "vecmath.rsqrt(np.ones(1 << 24, np.float32), threads=n)"],
        ["words.fill(words.Grid.empty(9, 9), english, threads=n)", "english.near('cat', 30)"],
        ["out_of_time()", "board.Game(19, 19, 19).mcts(iterations=10**9)"],
    ],
    ids=["arrays", "patterns", "raster and vecmath", "words", "board"],
)
def test_python_can_end_while_daemon_threads_are_in_kernels(calls):
    run_python(
        SETUP,
        f"""
        calls = [lambda n=n, call=call: eval(call) for call in {calls} for n in (1, 2)]
        threads = [keep_running(call) for call in calls]
        time.sleep(0.2)
        assert all(thread.is_alive() for thread in threads)
        """,
        LINGER if sys.platform == "linux" else "",
    )


def test_a_threaded_call_gives_the_same_as_python_ends():
    output = run_python(
        """
        import atexit
        atexit.register(lambda: print(np.array_equal(life.step(noise, 99, threads=3), expected)))
        """,
        SETUP,
        "expected = life.step(noise, 99, threads=3)",
    )
    assert output == "True\n"


def test_a_call_on_one_thread_stays_out_of_llvms_runtime():
    """Such a call may go on after that runtime has ended. It counts the threads that it has met."""
    if not hasattr(ctypes.CDLL(parallel.__file__), "__kmpc_global_num_threads"):
        pytest.skip("needs LLVM's OpenMP")
    run_python(
        SETUP,
        """
        from fastcore.runtime._system import parallel
        threads_met = ctypes.CDLL(parallel.__file__)["__kmpc_global_num_threads"]
        counts = [threads_met(None)]

        def step():
            for threads in (1, 2):
                life.step(noise, 99, threads=threads)
                counts.append(threads_met(None))

        thread = threading.Thread(target=step)
        thread.start()
        thread.join()
        assert counts[0] == counts[1] < counts[2], counts
        """,
    )


@forks
def test_a_child_ends_though_another_thread_was_in_a_kernel():
    run_python(
        SETUP,
        """
        keep_running(lambda: life.step(noise, 10**9, threads=2))
        time.sleep(0.1)
        assert in_child(sys.exit) == 0
        """,
    )


@forks
def test_a_child_fills_though_another_thread_was_indexing():
    run_python(
        SETUP,
        """
        import itertools
        grid, scores = words.Grid.empty(4, 4), itertools.cycle(range(1, 10))
        keep_running(lambda: words.fill(grid, english, min_score=next(scores)))
        for _ in range(4):
            time.sleep(0.02)
            assert in_child(lambda: words.fill(grid, english, min_score=15).status == "filled") == 0
        """,
    )


@forks
def test_a_child_is_refused_a_world_that_was_stepping_and_can_use_one_that_was_read():
    run_python(
        SETUP,
        """
        stepped, read = life.World(noise), life.World(noise)
        stepping = keep_running(lambda: stepped.step(10**9))
        keep_running(lambda: read.population)

        def use():
            try:
                stepped.step()
            except RuntimeError as error:
                read.step()
                return "fork" in str(error) and np.array_equal(read.cells, life.step(noise))

        while time.clock_gettime(time.pthread_getcpuclockid(stepping.ident)) < 0.1:
            time.sleep(0.01)
        assert in_child(use) == 0
        """,
    )


def test_one_lazy_attribute_does_not_wait_for_another():
    both = Barrier(2, timeout=30)

    class Slow:
        @lazy
        def value(self):
            return [both.wait()]

    pair = Slow(), Slow()
    with ThreadPoolExecutor(2) as pool:
        values = list(pool.map(lambda slow: slow.value, pair))
    assert sorted(values) == [[0], [1]]
    assert pair[0].value is values[0]
