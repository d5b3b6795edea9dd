from libc.stdint cimport uint8_t

from fastcore.raster._scene.types cimport Box, Image
from fastcore.raster._targets.convert cimport PixelFormat


# Rows of pixels in memory: a frame to draw on, or a picture to read.
cdef struct Target:
    uint8_t* pixels
    Py_ssize_t pitch
    int width, height
    Box clip  # Nothing is drawn outside it.
    PixelFormat format
    bint direct  # Whether the pixels are in our own format, and need no staging.


# Where a Surface's pixels are. It holds only until pygame next draws with that Surface.
cdef struct Memory:
    uint8_t* pixels
    Py_ssize_t pitch
    int step


cdef Target own_target(void* pixels, Py_ssize_t pitch, int width, int height) noexcept nogil
cdef Target array_target(const Py_buffer* view) noexcept nogil
cdef Target grey_target(const Py_buffer* view) noexcept nogil
cdef int lock_target(object owner, Py_buffer* view, Target* target) except -1
cdef tuple target_size(object owner)
cdef void stage(const Target* target, const Box* box, uint8_t* to, Py_ssize_t pitch) noexcept nogil
cdef void unstage(
    const Target* target, const Box* box, const uint8_t* drawn, Py_ssize_t pitch
) noexcept nogil
cdef int read_image(const Target* source, Image* image) except -1 nogil
cdef int mask_image(Image* image) except -1 nogil
cdef object straight_copy(const Target* source)
cdef Memory find_memory(object surface, object owner) except *
cdef tuple settings_of(object surface)
cdef bint is_plain(tuple settings) except -1
cdef bint is_opaque(tuple settings) except -1
cdef bint read_surface(
    object surface, tuple settings, Box part, Image* image, bint masks
) except -1
