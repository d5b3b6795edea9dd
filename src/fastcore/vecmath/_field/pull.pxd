from fastcore.vecmath._roots.kernels cimport Recipe


cdef extern from "fastcore/vecmath/_field/pull.h" nogil:
    enum:
        BODY_PADDING
        MOST_TERMS
        GAIN32
        GAIN64

    ctypedef struct Strip:
        const void* rows
        const void* columns
        Py_ssize_t row_stride, column_stride
        int row_count, column_count, dimensions, components
        double softening_squared
        bint guarded
        Recipe recipe
        double* field
        void* reaction
        Py_ssize_t reaction_stride


ctypedef void (*Pull)(const Strip*) noexcept nogil


cdef Pull pull_in_use(bint single) noexcept nogil
