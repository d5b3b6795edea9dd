"""The memory that a run may use when its caller names no limit."""

import os
import sys
from functools import cache

from fastcore.runtime._system.cgroups import memory_limit


@cache
def default_max_memory() -> int:
    """Half of the machine's memory, or of its container's."""
    physical = _physical_memory()
    return min(physical, memory_limit() or physical) // 2


def _physical_memory() -> int:
    if sys.platform == "win32":
        import ctypes

        # MEMORYSTATUSEX as eight words. It starts with its own size, and the second is the total.
        status = (ctypes.c_uint64 * 8)(64)
        if not ctypes.WinDLL("kernel32").GlobalMemoryStatusEx(status):
            raise ctypes.WinError()
        return int(status[1])
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
