"""Starts OpenMP with a short spin, and with leave to run beside another copy.

An idle worker spins before it sleeps: for milliseconds under GCC's runtime, and for 200 under
LLVM's. When another process holds a core, that spinning starves the very thread that the team is
waiting for. With no spin, every barrier costs a sleep and a waking. A runtime reads its settings as
it starts, so the environment is changed for that moment only.
"""

import os
import sys
from time import perf_counter

from fastcore.runtime._simd.dispatch import spin

SPIN_SECONDS = 35e-6  # At 50 µs, two processes that share two cores take up to 1.3 times as long.


def _turns_in(seconds: float) -> int:
    """libgomp counts its spin in turns, which take from 0.3 to 60 ns, by the processor."""
    turns, least = 4000, 1.0
    for _ in range(3):
        start = perf_counter()
        spin(turns)
        least = min(least, perf_counter() - start)
    return round(turns * seconds / max(least, 1e-6))


# LLVM's runtime counts whole milliseconds.
_SHORT_SPIN = {"GOMP_SPINCOUNT": str(_turns_in(SPIN_SECONDS)), "KMP_BLOCKTIME": "1"}
_added: list[str] = []


def _add_settings() -> None:
    for name, value in _SHORT_SPIN.items():
        if name not in os.environ and "OMP_WAIT_POLICY" not in os.environ:
            os.environ[name] = value
            _added.append(name)


def _remove_settings() -> None:
    while _added:
        os.environ.pop(_added.pop(), None)


def _start_openmp() -> None:
    try:
        from fastcore.runtime._system import threads

        threads.start()
    finally:
        _remove_settings()


if sys.platform in ("darwin", "win32"):
    # The second of LLVM's or Intel's runtimes to start ends the process, unless it finds this. It
    # stays set, as that one may be torch's.
    os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "TRUE")
_add_settings()
_start_openmp()
if hasattr(os, "register_at_fork"):  # LLVM's runtime starts afresh in a child, within `fork`.
    os.register_at_fork(
        before=_add_settings, after_in_parent=_remove_settings, after_in_child=_start_openmp
    )
