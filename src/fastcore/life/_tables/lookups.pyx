"""A rule table, with the kernel that suits it."""

cimport cython

from fastcore.runtime._simd.dispatch cimport isa_in_use

from fastcore.life._rules.forms.diagram import Diagram
from fastcore.life._tables.stages import stages_of


cdef extern from "fastcore/life/_tables/lookups.h" nogil:
    ctypedef struct LookupKernels:
        StepCells by_vectors
        StepCells by_cells

    const LookupKernels* lookup_kernels(int isa)


@cython.final
cdef class Lookups:
    def __cinit__(self, diagram):
        cdef const LookupKernels* kernels = lookup_kernels(isa_in_use())
        stages = stages_of(diagram)
        self.kernel = kernels.by_vectors if stages.for_vectors else kernels.by_cells
        self.entries = stages.entries.view("u1")
        self.stages.entries = &self.entries[0]
        self.stages.states, self.stages.stage_count = diagram.states, len(stages.sizes)
        for index, cell in enumerate(diagram.cells):
            self.stages.dx[index], self.stages.dy[index] = cell % 3 - 1, cell // 3 - 1
        for index, size in enumerate(stages.sizes):
            self.stages.sizes[index] = size
            self.stages.cell_counts[index] = stages.cell_counts[index]


cdef Lookups lookups_for(rule):
    """None unless the rule is a table of many states."""
    return Lookups(rule.form) if isinstance(rule.form, Diagram) else None
