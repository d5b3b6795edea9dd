"""Loads `simulate.c` in front of libgomp. It needs Linux, gcc, and fastcore built by gcc."""

import ctypes
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

# The lengths of turn to try. Handing out tasks needs short ones, and caches need long ones.
QUANTA = (1e-3, 1e-4, 25e-6)


class Machine(NamedTuple):
    cores: int  # At most 32.
    slow: int = 0  # How many of them run at half speed.


class Run(NamedTuple):
    seconds: float
    serial: float  # The seconds outside teams.
    barriers: int  # A region has one at each end.


def spin_count() -> int:
    """As libgomp prints it, once fastcore has started it."""
    program = [sys.executable, "-c", "import fastcore.runtime"]
    verbose = os.environ | {"OMP_DISPLAY_ENV": "verbose"}
    said = subprocess.run(program, env=verbose, capture_output=True, check=True).stderr
    return int(re.search(rb"GOMP_SPINCOUNT = '(\d+)'", said)[1])


class Simulator:
    """Make one before importing fastcore, and call it from one thread. It keeps to one core."""

    def __init__(self) -> None:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        with tempfile.TemporaryDirectory() as folder:
            source, built = Path(__file__).with_name("simulate.c"), f"{folder}/simulate.so"
            flags = ["-O2", "-shared", "-fPIC", "-Wl,-Bsymbolic"]
            subprocess.run(["gcc", *flags, source, "-o", built, "-lm"], check=True)
            self.library = ctypes.CDLL(built, ctypes.RTLD_GLOBAL)
        self.library.end.restype = ctypes.c_double
        self.library.prepare(ctypes.c_double(spin_count()))

    def run(self, call: Callable[[], object], machine: Machine, quantum: float) -> Run:
        """The best of three calls."""
        library, runs = self.library, []
        ctypes.c_int.in_dll(library, "cores").value = machine.cores
        ctypes.c_int.in_dll(library, "slow_cores").value = machine.slow
        ctypes.c_double.in_dll(library, "quantum").value = quantum
        serial = ctypes.c_double.in_dll(library, "serial")
        barriers = ctypes.c_long.in_dll(library, "barriers")
        for _ in range(3):
            library.begin()
            call()
            runs.append(Run(library.end(), serial.value, barriers.value))
        return min(runs)

    def compare(self, call: Callable[[], object], machines: list[Machine]) -> list[Run]:
        """The best run on each machine. They take turns, so that noise falls on all alike."""
        rounds = [[self.run(call, each, quantum) for each in machines] for quantum in QUANTA * 2]
        return [min(runs) for runs in zip(*rounds, strict=True)]
