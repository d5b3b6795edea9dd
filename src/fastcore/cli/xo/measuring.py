"""`fastcore xo --measure`: text frames against packed ones, over the child's pipe."""

import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from io import FileIO
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastcore.cli.xo import sender

if sys.platform == "win32":
    from fastcore.cli.console import windows

READS = 1000
TRIMMED = READS // 20  # From each end.
_WARM_UP = 100
_BULK_TRANSFERS = 15

_Reader: TypeAlias = Callable[[memoryview], int | None]


class Series(NamedTuple):
    form: str
    mode: str
    frame_bytes: int
    microseconds: NDArray[np.float64]
    """The single reads that are left after trimming, in rising order."""
    bulk_rate: float
    """Frames a second."""

    def summary(self) -> dict[str, float]:
        times = self.microseconds
        low, lower, median, upper, high = np.percentile(times, [0, 25, 50, 75, 100]).tolist()
        return {
            "mean": float(times.mean()),
            "median": median,
            "deviation": float(times.std(ddof=1)),
            "minimum": low,
            "lower quartile": lower,
            "upper quartile": upper,
            "maximum": high,
        }


def trim(times: list[float]) -> NDArray[np.float64]:
    return np.sort(times)[TRIMMED:-TRIMMED]


def measure(shape: tuple[int, int]) -> list[Series]:
    """Each form with blocking reads, and then each with non-blocking ones."""
    samples = sender.sample_frames(shape)
    bulks = {form: sender.in_bulk(frames) for form, frames in samples.items()}
    results = []
    with sender.running("serve", shape=shape) as child:
        for mode in ("blocking", "non-blocking"):
            fetch = partial(_fetch, child, _reader(child.frames, blocking=mode == "blocking"))
            times: dict[str, list[float]] = {form: [] for form in samples}
            for read in range(_WARM_UP + READS):
                for form, frames in samples.items():  # By turns, so that drift hits both alike.
                    number = read % len(frames)
                    times[form].append(1e6 * fetch(f"{form} {number}", frames[number]))
            transfers: dict[str, list[float]] = {form: [] for form in samples}
            for _ in range(_BULK_TRANSFERS):
                for form, bulk in bulks.items():
                    transfers[form].append(fetch(f"{form} all", bulk))
            for form, frames in samples.items():
                rate = len(bulks[form]) / len(frames[0]) / statistics.median(transfers[form])
                results.append(Series(form, mode, len(frames[0]), trim(times[form][-READS:]), rate))
    return results


def _reader(pipe: FileIO, *, blocking: bool) -> _Reader:
    """A `readinto`. Unless it is blocking, it gives None while the pipe is empty."""
    if sys.platform != "win32":
        os.set_blocking(pipe.fileno(), blocking)
    elif not blocking:
        return lambda buffer: pipe.readinto(buffer) if windows.has_data(pipe) else None
    return pipe.readinto


def _give_way() -> None:
    if sys.platform == "win32":
        time.sleep(0)
    else:
        os.sched_yield()


def _fetch(child: sender.Child, read: _Reader, request: str, expected: bytes) -> float:
    """The seconds from asking for these bytes until the last has been read."""
    received = bytearray(b"\xff") * len(expected)  # Filled, so that its pages exist already.
    missing, line = memoryview(received), f"{request}\n".encode()
    start = time.perf_counter()
    child.requests.write(line)
    while missing:
        count = read(missing)
        if count is None:
            _give_way()  # The child may need this core.
        elif count:
            missing = missing[count:]
        else:
            child.check()
            break
    seconds = time.perf_counter() - start
    if received != expected:
        raise ChildProcessError("the child process sent other frames than it was asked for")
    return seconds
