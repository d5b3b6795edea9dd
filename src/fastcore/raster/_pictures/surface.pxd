from libc.stdint cimport uint8_t

from fastcore.raster._scene.types cimport Box, Image


# Where a Surface's pixels are. It holds only until pygame next draws with that Surface.
cdef struct Memory:
    uint8_t* pixels
    Py_ssize_t pitch
    int step


cdef Memory find_memory(object surface, object owner) except *
cdef tuple look_of(object surface)
cdef bint is_plain(tuple look) except -1
cdef bint is_opaque(tuple look) except -1
cdef bint read_surface(object surface, tuple look, Box part, Image* image, bint masks) except -1
