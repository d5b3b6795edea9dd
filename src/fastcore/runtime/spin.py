"""Loads OpenMP with a short spin.

An idle libgomp worker spins for milliseconds before it sleeps. When another process holds a core,
that spinning starves the very thread that the team is waiting for. libgomp reads its settings
once, as it loads, so the environment is changed for that moment only.
"""

import os
from importlib import import_module


def _load_openmp() -> None:
    ours = not {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY"} & os.environ.keys()
    if ours:
        os.environ["GOMP_SPINCOUNT"] = "1000"
    try:
        import_module("fastcore.runtime._threads")
    finally:
        if ours:
            del os.environ["GOMP_SPINCOUNT"]


_load_openmp()
