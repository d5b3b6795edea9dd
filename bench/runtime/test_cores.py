"""Default threads on more cores than the machine has, by the simulator in `bench/cores`.

Each job also runs on two real cores, so that the simulator can be judged.
"""

import json
import subprocess
import sys

from bench.cores.jobs import JOBS


def speed_ups(*options):
    command = [sys.executable, "-m", "bench.cores", *options]
    return map(json.loads, subprocess.check_output(command).splitlines())


def test_many_cores(report):
    for simulated, real in zip(speed_ups(), speed_ups("--real"), strict=True):
        name = simulated["job"]
        ratios = [real["2"], *(simulated[cores] for cores in ("2", "8", "16", "8+8"))]
        report.speed_ups(name, real["seconds"], ratios, JOBS[name].targets)
