"""Asks the processor, at import: for its instruction sets, and for the pace of a spin."""

import os


cdef extern from "fastcore/runtime/_simd/cpu.h":
    int usable_isas()
    const char* isa_name(int isa)


cdef extern from "fastcore/runtime/_native/hints.h":
    void spin_once()


cdef int chosen = 0

ISAS = tuple([isa_name(isa).decode("ascii") for isa in range(usable_isas())])


cdef int isa_in_use() noexcept nogil:
    """The index into each table of kernels. Ask at each call: tests switch between them."""
    return chosen


def current_isa():
    return ISAS[chosen]


def select_isa(name):
    global chosen
    if name not in ISAS:
        raise ValueError(
            f"FASTCORE_ISA={name!r} cannot run on this processor; use {' or '.join(ISAS)}"
        )
    chosen = ISAS.index(name)


def spin(int turns):
    """Wait as one of libgomp's idle workers does."""
    for _ in range(turns):
        spin_once()


select_isa(os.environ.get("FASTCORE_ISA") or ISAS[len(ISAS) - 1])
