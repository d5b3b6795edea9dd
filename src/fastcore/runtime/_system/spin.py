"""Starts OpenMP with a short spin.

An idle worker spins before it sleeps: for milliseconds under GCC's runtime, and for 200 under
LLVM's. When another process holds a core, that spinning starves the very thread that the team is
waiting for. A runtime reads its settings as it starts, so the environment is changed for that
moment only.
"""

import os

_SHORT_SPIN = {"GOMP_SPINCOUNT": "1000", "KMP_BLOCKTIME": "1"}  # Turns for GCC, ms for LLVM.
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


_add_settings()
_start_openmp()
if hasattr(os, "register_at_fork"):  # LLVM's runtime starts afresh in a child, within `fork`.
    os.register_at_fork(
        before=_add_settings, after_in_parent=_remove_settings, after_in_child=_start_openmp
    )
