"""Two processes on the same two cores: default threads against one thread each.

Each job makes many short threaded calls, which is where workers that spin would hurt most. The
processes are pinned to two cores, get ready, and are then released together.
"""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

JOBS = {
    "Life, 1024²": (
        "cells = (rng.random((1024, 1024)) < 0.5).view(np.uint8)",
        "for _ in range(100): result = life.step(cells, 200, threads=threads)",
    ),
    "`rsqrt`, 1M float32": (
        "values = rng.random(1 << 20, np.float32) + 1; result = values.copy()",
        "for _ in range(1000): vecmath.rsqrt(values, out=result, threads=threads)",
    ),
    "2,000 sprites a frame": (
        "sprites = [raster.Sprite(rng.integers(0, 256, (32, 32, 4), np.uint8))]\n"
        "x, y = rng.integers(0, 1000, (2, 2000)); canvas = raster.Canvas(1920, 1080)",
        "for _ in range(200):\n"
        "    canvas.draw_many(sprites, 0 * x, x, y); canvas.render(threads=threads)\n"
        "result = canvas.to_array()",
    ),
}
WORKER = """
import os, sys, zlib
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
import numpy as np
from fastcore import life, raster, vecmath
rng, threads = np.random.default_rng(1), {threads}
{setup}
print("ready", flush=True)
for _ in sys.stdin:
    exec({work!r})
    print(zlib.crc32(result), flush=True)
"""


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs to pin processes")
@pytest.mark.parametrize("job", JOBS)
def test_two_processes(clock, report, job):
    setup, work = JOBS[job]

    def time_pair(threads):
        command = [sys.executable, "-c", WORKER.format(threads=threads, setup=setup, work=work)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        with ExitStack() as stack:
            pair = [stack.enter_context(subprocess.Popen(command, **pipes)) for _ in range(2)]
            assert [worker.stdout.readline() for worker in pair] == [b"ready\n"] * 2

            def run():
                for worker in pair:
                    worker.stdin.write(b"\n")
                return [int(worker.stdout.readline()) for worker in pair]

            return clock(f"threads={threads}", run, rounds=5)

    default, single = time_pair(None), time_pair(1)
    assert default.result == single.result
    report.figure(
        f"Two processes, default threads against one each: {job}",
        default.seconds / single.seconds,
        "times as long",
        at_most=1.3,
    )
