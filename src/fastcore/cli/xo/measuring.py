"""`fastcore xo --measure`: text frames against packed ones, over the child's pipe."""

import os
import statistics
import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.cli.xo import sender

READS = 1000
TRIMMED = READS // 20  # From each end.
_WARM_UP = 100
_BULK_TRANSFERS = 15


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
    if os.name != "posix":
        raise ValueError("--measure needs the non-blocking pipes of Linux or macOS")
    samples = sender.sample_frames(shape)
    bulks = {form: sender.in_bulk(frames) for form, frames in samples.items()}
    results = []
    with sender.running("serve", shape=shape) as child:
        for mode in ("blocking", "non-blocking"):
            os.set_blocking(child.frames.fileno(), mode == "blocking")
            times: dict[str, list[float]] = {form: [] for form in samples}
            for read in range(_WARM_UP + READS):
                for form, frames in samples.items():  # By turns, so that drift hits both alike.
                    number = read % len(frames)
                    times[form].append(1e6 * _fetch(child, f"{form} {number}", frames[number]))
            transfers: dict[str, list[float]] = {form: [] for form in samples}
            for _ in range(_BULK_TRANSFERS):
                for form, bulk in bulks.items():
                    transfers[form].append(_fetch(child, f"{form} all", bulk))
            for form, frames in samples.items():
                rate = len(bulks[form]) / len(frames[0]) / statistics.median(transfers[form])
                results.append(Series(form, mode, len(frames[0]), trim(times[form][-READS:]), rate))
    return results


def _fetch(child: sender.Child, request: str, expected: bytes) -> float:
    """The seconds from asking for these bytes until the last has been read."""
    received = bytearray(b"\xff") * len(expected)  # Filled, so that its pages exist already.
    missing, line = memoryview(received), f"{request}\n".encode()
    start = time.perf_counter()
    child.requests.write(line)
    while missing:
        count = child.frames.readinto(missing)
        if count is None:
            os.sched_yield()  # The child may need this core.
        elif count:
            missing = missing[count:]
        else:
            child.check()
            break
    seconds = time.perf_counter() - start
    if received != expected:
        raise ChildProcessError("the child process sent other frames than it was asked for")
    return seconds
