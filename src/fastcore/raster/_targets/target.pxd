from libc.stdint cimport uint8_t

from fastcore.raster._scene.types cimport Box, Image
from fastcore.raster._targets.convert cimport Keying, PixelFormat


# Rows of pixels in memory: a frame to draw on, or a picture to read.
cdef struct Target:
    uint8_t* pixels
    Py_ssize_t pitch
    int width, height
    Box clip  # Nothing is drawn outside it.
    PixelFormat format
    bint direct  # Whether the pixels are in our own format, and need no staging.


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
cdef bint read_keyed(
    const Target* source, const Keying* keying, Image* image, bint masks
) except -1 nogil
cdef int mask_image(Image* image) except -1 nogil
cdef object straight_copy(const Target* source)
