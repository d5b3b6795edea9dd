"""How this process runs the kernels."""

from typing import NamedTuple

from fastcore.runtime._simd import dispatch
from fastcore.runtime._system import threads

VERSION = "0.3.0"


class Info(NamedTuple):
    """The package's version, and how its kernels run here.

    Attributes:
        version: Such as `"0.3.0"`.
        isa: The instruction set in use.
        isas: The instruction sets that this processor can run. `FASTCORE_ISA` forces one.
        threads: What `threads=None` gives a large job.
        openmp: False if the package was built without OpenMP, and so runs on one thread.
    """

    version: str
    isa: str
    isas: tuple[str, ...]
    threads: int
    openmp: bool


def info() -> Info:
    """Report the version, instruction set and thread count.

    >>> "baseline" in info().isas
    True
    """
    return Info(
        version=VERSION,
        isa=dispatch.current_isa(),
        isas=dispatch.ISAS,
        threads=threads.usable_threads(),
        openmp=threads.OPENMP,
    )
