"""How much memory a call takes, on Linux with glibc."""

from tests.support import ROOT, run_python

_START = """
import ctypes, pathlib, re

def status(field):
    text = pathlib.Path("/proc/self/status").read_text()
    return 1024 * int(re.search(field + r":\\s*(\\d+)", text)[1])

ctypes.CDLL(None).malloc_trim(0)  # Otherwise the call could reuse what the set-up freed, unseen.
pathlib.Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
before = status("VmRSS")
"""


def peak_growth(setup, call):
    """The most bytes by which a new process's resident set grows while it runs `call`."""
    return int(run_python(setup, _START, call, 'print(status("VmHWM") - before)', cwd=ROOT))
