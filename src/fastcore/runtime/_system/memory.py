"""The memory that a run may use when its caller names no limit."""

import os
from functools import cache

from fastcore.runtime._system.cgroups import memory_limit

_ASSUMED = 8 << 30
"""Windows has no `sysconf`."""


@cache
def default_max_memory() -> int:
    """Half of the machine's memory, or of its container's."""
    physical = _ASSUMED
    if hasattr(os, "sysconf"):
        physical = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min(physical, memory_limit() or physical) // 2
