"""Times a workload under release 0.2.0, for the rows that have it as their peer.

Set FASTCORE_RELEASED to a Python that has that release, NumPy and SciPy. Without it, such a row
gives only our own time.
"""

import os
import pickle
import statistics
import subprocess
import sys
from time import perf_counter

PYTHON = os.environ.get("FASTCORE_RELEASED")


def timed(prepare, arguments, rounds):
    """The median seconds of the call that `prepare(*arguments)` returns, and its last result."""
    call, times = prepare(*arguments), []
    for _ in range(rounds):
        start = perf_counter()
        result = call()
        times.append(perf_counter() - start)
    return statistics.median(times), result


def timed_in_release(*job):
    """As `timed`. `prepare` is pickled, so its module must load there too."""
    command, alone = [PYTHON, "-m", "bench.released"], {"OPENBLAS_NUM_THREADS": "1"}
    answer = subprocess.check_output(command, input=pickle.dumps(job), env=os.environ | alone)
    return pickle.loads(answer)


if __name__ == "__main__":
    pickle.dump(timed(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
