"""The guard of guard.pxd, for a class that is written in Python."""

cimport cython

from fastcore.runtime._native.guard cimport Guard, claim, release


@cython.final
cdef class Exclusive:
    """`with` raises RuntimeError while another `with` is inside. Ctrl-C cannot leave it taken."""

    cdef Guard guard
    cdef str owner

    def __cinit__(self, str owner):
        self.owner = owner

    def __enter__(self):
        claim(&self.guard, self.owner)

    def __exit__(self, *_):
        release(&self.guard)
