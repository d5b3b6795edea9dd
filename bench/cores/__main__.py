"""Prints each job's speed-ups over one core, as a line of JSON.

`python -m bench.cores [--real] [NAME ...]` takes the jobs whose names hold one of those given.
With `--real` it times two real cores, and otherwise it simulates.
"""

import json
import os
import sys
from multiprocessing import get_context
from time import perf_counter

from bench.cores.simulator import Machine, Simulator

MACHINES = {"2": Machine(2), "8": Machine(8), "16": Machine(16), "8+8": Machine(16, slow=8)}


def simulated(simulator, job):
    one, *more = simulator.compare(job, [Machine(1), *MACHINES.values()])
    runs = dict(zip(MACHINES, more, strict=True))
    return {
        "seconds": one.seconds,
        **{name: one.seconds / run.seconds for name, run in runs.items()},
        "serial": runs["16"].serial / one.seconds,
        "barriers": runs["16"].barriers,
    }


def real(job):
    from threadpoolctl import threadpool_limits

    def once():
        start = perf_counter() + 200e-6  # The workers fall asleep, as between a game's frames.
        while perf_counter() < start:
            pass
        job()
        return perf_counter() - start

    def best(cores):
        with threadpool_limits(cores, "openmp"):
            return min(once() for _ in range(6))

    one, two = map(min, zip(*[(best(1), best(2)) for _ in range(5)], strict=True))
    return {"seconds": one, "2": one / two}


def show(simulator, name, row):
    figures = simulated(simulator, row.job()) if simulator else real(row.job())
    rounded = {key: float(f"{value:.3g}") for key, value in figures.items()}
    print(json.dumps({"job": name, **rounded}, ensure_ascii=False), flush=True)


def main(arguments):
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if "--real" in arguments:
        os.environ["OMP_PROC_BIND"] = "true"  # Linux may leave both threads on one core.
        simulator = None
    else:
        simulator = Simulator()
    from bench.cores.jobs import JOBS

    wanted = [word.lower() for word in arguments if word != "--real"] or [""]
    for name, row in JOBS.items():
        if any(word in name.lower() for word in wanted):
            # In a shared process, earlier jobs would decide whether malloc gives it fresh pages.
            child = get_context("fork").Process(target=show, args=(simulator, name, row))
            child.start()
            child.join()
            if child.exitcode:
                sys.exit(f"{name} failed")


if __name__ == "__main__":
    main(sys.argv[1:])
