"""What every kernel family shares: the instruction set, threads and argument checks."""

from fastcore.runtime._system import spin as spin  # First: it must be what loads OpenMP.
from fastcore.runtime.pickling import name_by_package
from fastcore.runtime.report import Info, info

__all__ = ["Info", "info"]
name_by_package(globals())
