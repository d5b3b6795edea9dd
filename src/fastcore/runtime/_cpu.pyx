"""Chooses the instruction set, at import."""

import os


cdef extern from "fastcore/runtime/cpu.h":
    const char* vector_isa_name()


cdef bint vector_chosen = False

ISAS = ("baseline", *vector_isa_name().decode("ascii").split())


cdef bint use_vector() noexcept nogil:
    """Whether to call a kernel's vector build. Ask at each call: tests switch between them."""
    return vector_chosen


def current_isa():
    return ISAS[vector_chosen]


def select_isa(name):
    global vector_chosen
    if name not in ISAS:
        raise ValueError(
            f"FASTCORE_ISA={name!r} cannot run on this processor; use {' or '.join(ISAS)}"
        )
    vector_chosen = name != "baseline"


select_isa(os.environ.get("FASTCORE_ISA") or ISAS[len(ISAS) - 1])
