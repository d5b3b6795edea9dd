"""What differs between systems: the clock, and the size of the memory."""

import ctypes
import re
import sys
from types import SimpleNamespace

import pytest

from fastcore.runtime._system import memory
from tests.support import ROOT


@pytest.mark.skipif(not (ROOT / "setup.py").exists(), reason="needs the source tree")
def test_nothing_reads_a_clock_that_is_coarse_on_windows():
    """Before Python 3.13 these tick every 15.6 ms there. All must share one clock, too."""
    coarse = re.compile(r"\bmonotonic(_ns)?\(|\btime\.time\(")
    sources = [*ROOT.glob("src/fastcore/**/*.py"), *ROOT.glob("src/fastcore/**/*.p[xy][dx]")]
    assert sources
    assert [path.name for path in sources if coarse.search(path.read_text("utf-8"))] == []


def test_the_default_limit_is_half_of_what_windows_reports(monkeypatch):
    def report(status):
        assert ctypes.sizeof(status) == ctypes.c_uint32.from_buffer(status).value == 64
        ctypes.c_uint64.from_buffer(status, 8).value = 48 << 30
        return True

    kernel = SimpleNamespace(GlobalMemoryStatusEx=report)
    monkeypatch.setattr(ctypes, "WinDLL", lambda name: kernel, raising=False)
    monkeypatch.setattr(memory, "memory_limit", lambda: None)
    monkeypatch.setattr(sys, "platform", "win32")
    assert memory.default_max_memory.__wrapped__() == 24 << 30
