"""Checks that every family's tests share. Those that take source code run it in a new process."""

import gc
import hashlib
import inspect
import itertools
import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parent.parent
FAMILIES = ["life", "vecmath", "raster", "words", "board"]
SANITIZED = "asan" in os.environ.get("LD_PRELOAD", "")


def run_python(*parts, env=None, cwd=None):
    """Run these pieces of source as one script, which must succeed. Returns what it printed."""
    done = subprocess.run(
        [sys.executable, "-c", "\n".join(map(textwrap.dedent, parts))],
        capture_output=True,
        text=True,
        timeout=600,
        # OpenBLAS's threads spin for a while as they start, which would count as processor time.
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"} | (env or {}),
        cwd=cwd,
    )
    assert done.returncode == 0, f"exit status {done.returncode}\n{done.stderr}"
    return done.stdout


def digest(*values):
    """A fingerprint of arrays, bytes and strings, which is the same on every machine."""
    hashed = hashlib.sha256()
    for value in values:
        hashed.update(value.encode() if isinstance(value, str) else np.asarray(value).tobytes())
    return hashed.hexdigest()[:16]


def symlink(link, target):
    """Make a symbolic link, or skip the test. Windows wants a privilege, and Wine makes none."""
    try:
        Path(link).symlink_to(target)
    except OSError:
        if os.name == "posix":
            raise
    if not Path(link).is_symlink():
        pytest.skip("needs symbolic links")


_TIMED_SIGNAL = """
signal.signal(signal.SIGPROF, signal.default_int_handler)
def send_ctrl_c():
    signal.setitimer(signal.ITIMER_PROF, 0.05)
"""
# Windows has no timer of processor time. As with its real Ctrl-C, a thread of the system's calls.
_TIMED_SIGNAL_ON_WINDOWS = """
import ctypes
def send_ctrl_c():
    timer, call = ctypes.byref(ctypes.c_void_p()), ctypes.pythonapi.PyErr_SetInterrupt
    assert ctypes.windll.kernel32.CreateTimerQueueTimer(timer, None, call, None, 50, 0, 0)
"""


def assert_interruptible(setup, call, after=""):
    """`call`, which would run for long, answers Ctrl-C within 0.2 s, and then `after` succeeds.

    Both the signal and the delay go by processor time, which a busy machine does not stretch.
    Page faults in a virtual machine can, so the best of three tries counts.
    """
    script = (
        "import signal, time",
        setup,
        _TIMED_SIGNAL if hasattr(signal, "setitimer") else _TIMED_SIGNAL_ON_WINDOWS,
        f"""
        process_start, thread_start = time.process_time(), time.thread_time()
        send_ctrl_c()
        try:
            {call}
        except KeyboardInterrupt:
            since_signal = time.process_time() - process_start - 0.05
            print(min(since_signal, time.thread_time() - thread_start))
        else:
            raise SystemExit("the call ended before Ctrl-C could stop it")
        """,
        after,
    )
    assert any(float(run_python(*script)) < (2.0 if SANITIZED else 0.2) for _ in range(3))


def interrupted(instant, call, send=None):
    """Run `call`, with Ctrl-C at the start or end of the function call numbered `instant` in it.

    Returns False if `call` ended before then. Fails if it swallows the KeyboardInterrupt.
    `send` is a real signal to send instead, for code that has a handler.
    """
    events = itertools.count()

    def profile(frame, event, argument):
        # A generator's close and a finaliser cannot pass an exception on, in any program.
        resumed = frame.f_code.co_flags & inspect.CO_GENERATOR and event in ("call", "return")
        if frame.f_code.co_filename != __file__ and not resumed and next(events) == instant:
            if send is None:
                raise KeyboardInterrupt
            signal.raise_signal(send)

    gc.disable()  # A collection would run other tests' finalisers, and Hypothesis's callback.
    sys.setprofile(profile)
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
        gc.enable()
    assert next(events) <= instant, "the KeyboardInterrupt was swallowed"
    return False


def assert_memory_error(setup, call, after="", *, headroom=16 << 20):
    """`call` raises MemoryError with only `headroom` bytes to spare, and then `after` succeeds."""
    _needs_plain_linux_allocator()
    run_python(
        "import resource",
        setup,
        f"""
        limits = resource.getrlimit(resource.RLIMIT_AS)
        with open("/proc/self/statm") as statm:
            in_use = int(statm.read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + {headroom}, limits[1]))
        try:
            {call}
        except MemoryError:
            resource.setrlimit(resource.RLIMIT_AS, limits)
        else:
            raise SystemExit("the call needed less memory than the test leaves it")
        """,
        after,
    )


def assert_no_leak(setup, call, *, calls=20_000):
    """Resident memory grows by less than 512 kB over that many calls."""
    _needs_plain_linux_allocator()
    growth = run_python(
        "import gc, resource",
        setup,
        f"""
        def resident_after(calls):
            for _ in range(calls):
                {call}
            gc.collect()
            with open("/proc/self/statm") as statm:
                return int(statm.read().split()[1]) * resource.getpagesize()

        warm = resident_after({calls} // 4)
        print(resident_after({calls}) - warm)
        """,
    )
    assert int(growth) < 512 << 10


def assert_survives_fork(setup, expression):
    """`expression`, a threaded call, has the same `==` value before a fork and on both sides."""
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    run_python(
        "import multiprocessing",
        setup,
        f"""
        def compute():
            return {expression}

        expected = compute()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(compute).get(timeout=300) == expected
        assert compute() == expected
        """,
    )


def _needs_plain_linux_allocator():
    if SANITIZED or sys.platform != "linux":
        pytest.skip("measures the address space, which needs Linux without AddressSanitizer")
