"""Loads `simulate.c` in front of libgomp. It needs Linux, gcc, and fastcore built by gcc."""

import ctypes
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

SOURCE = Path(__file__).with_name("simulate.c")


class Machine(NamedTuple):
    cores: int  # At most 32.
    slow: int = 0  # How many of them run at half speed.


class Run(NamedTuple):
    seconds: float
    serial: float  # The seconds outside teams.
    barriers: int  # A region has one at each end.


class Simulator:
    """Make one before importing fastcore, and call it from one thread. It keeps to one core."""

    def __init__(self) -> None:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        with tempfile.TemporaryDirectory() as folder:
            built = f"{folder}/simulate.so"
            flags = ["-O2", "-shared", "-fPIC", "-Wl,-Bsymbolic", f"-I{SOURCE.parents[2]}/src"]
            subprocess.run(["gcc", *flags, SOURCE, "-o", built, "-lm"], check=True)
            self.library = ctypes.PyDLL(built, ctypes.RTLD_GLOBAL)
        from fastcore.runtime._system import parallel, spin

        self.library.timed.restype = ctypes.c_double
        self.library.prepare(ctypes.c_double(spin.SPIN_SECONDS))
        self.wrap(parallel.__pyx_capi__["parallel_stages"])

    def wrap(self, capsule: object) -> None:
        """Put our loop in the capsule from which Cython modules, as they load, take it."""
        api, capsule = ctypes.pythonapi, ctypes.py_object(capsule)
        api.PyCapsule_GetName.restype = ctypes.c_char_p
        api.PyCapsule_GetPointer.restype = ctypes.c_void_p
        real = api.PyCapsule_GetPointer(capsule, api.PyCapsule_GetName(capsule))
        ctypes.c_void_p.in_dll(self.library, "parallel_stages").value = real
        api.PyCapsule_SetPointer(capsule, self.library.wrapped_stages)

    def run(self, call: Callable[[], object], machine: Machine) -> Run:
        """The best of three calls."""
        library, runs = self.library, []
        ctypes.c_int.in_dll(library, "cores").value = machine.cores
        ctypes.c_int.in_dll(library, "slow_cores").value = machine.slow
        serial = ctypes.c_double.in_dll(library, "serial")
        barriers = ctypes.c_long.in_dll(library, "barriers")
        for _ in range(3):
            runs.append(Run(library.timed(ctypes.py_object(call)), serial.value, barriers.value))
        return min(runs)

    def compare(self, call: Callable[[], object], machines: list[Machine]) -> list[Run]:
        """The best run on each machine. They take turns, so that noise falls on all alike."""
        rounds = [[self.run(call, machine) for machine in machines] for _ in range(3)]
        return [min(runs) for runs in zip(*rounds, strict=True)]
