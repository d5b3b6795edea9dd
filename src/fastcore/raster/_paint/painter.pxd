from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._scene.types cimport Box, Command, Quad
from fastcore.raster._targets.target cimport Target


# The commands that touch a region, in order.
cdef struct Bin:
    const Command** commands
    Py_ssize_t count
    const Quad* quads


cdef Py_ssize_t workspace_size() noexcept nogil
cdef void paint_region(
    void* workspace, const Target* target, int n, Box region, const Bin* bin
) noexcept nogil
cdef bint paint_without_strips(
    void* workspace, const Target* target, const Scene* scene
) noexcept nogil
