cimport cython

from fastcore.board._position.bitboards cimport Layout


@cython.final
cdef class BitboardRules:
    cdef Layout layout
