"""Runs pytest, once it has seen that this is Windows, and that AVX2 and threads are in use."""

import os
import sys
import time

import numpy as np
import pytest

from fastcore import runtime, vecmath


def other_threads_work() -> bool:
    """Whether threaded calls spend processor time outside the thread that makes them."""
    points = np.ones((1_000_000, 2), np.float32)
    others, own = time.process_time() - time.thread_time(), time.thread_time()
    # Not a share of the time: on a busy machine the caller may do nearly all the work.
    while time.thread_time() - own < 30:
        vecmath.normalize(points, threads=2)
        if time.process_time() - time.thread_time() > others + 0.2:
            return True
    return False


if __name__ == "__main__":
    info = runtime.info()
    print(sys.platform, info)
    if (sys.platform, info.isa, info.isas) != ("win32", "avx2", ("baseline", "avx2")):
        sys.exit("These tests need Windows and AVX2.")
    if not (info.openmp and other_threads_work()):
        sys.exit("These tests need threads.")
    # pytest would rewrite the whole of a plugin's package if it found the plugin by itself.
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = ["-q", "-p", "_hypothesis_pytestplugin", "--hypothesis-profile=emulated"]
    sys.exit(pytest.main([*options, *sys.argv[1:]]))
