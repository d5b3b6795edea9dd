"""Stages a target with n by n samples for each pixel. A box counts samples, of whole pixels."""

from libc.stdint cimport uint8_t

from fastcore.raster._scene.types cimport Box
from fastcore.raster._targets.target cimport Target, stage, unstage
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef extern from "fastcore/raster/_targets/samples.h" nogil:
    ctypedef struct SampleKernels:
        void (*repeat)(uint8_t*, Py_ssize_t, const uint8_t*, int, int) noexcept nogil
        void (*average)(uint8_t*, const uint8_t*, Py_ssize_t, int, int) noexcept nogil

    const SampleKernels* sample_kernels(int isa)


cdef void stage_samples(
    const Target* target, int n, const Box* box, uint8_t* samples, Py_ssize_t pitch
) noexcept nogil:
    if n == 1:
        stage(target, box, samples, pitch)
        return
    cdef Box part = Box(box.left // n, box.top // n, box.right // n, box.bottom // n)
    cdef uint8_t* pixels = target.pixels + part.top * target.pitch + 4 * part.left
    cdef Py_ssize_t y, step = target.pitch
    if not target.direct:
        pixels, step = samples + (n - 1) * pitch, n * pitch
        stage(target, &part, pixels, step)
    for y in range(part.bottom - part.top):
        sample_kernels(isa_in_use()).repeat(
            samples + y * n * pitch, pitch, pixels + y * step, part.right - part.left, n
        )


cdef void unstage_samples(
    const Target* target, int n, const Box* box, uint8_t* samples, Py_ssize_t pitch
) noexcept nogil:
    """Write back each pixel's mean. This spoils the samples."""
    if n == 1:
        unstage(target, box, samples, pitch)
        return
    cdef const SampleKernels* kernels = sample_kernels(isa_in_use())
    cdef Box part = Box(box.left // n, box.top // n, box.right // n, box.bottom // n)
    cdef uint8_t* pixels = samples
    cdef Py_ssize_t y, step = n * pitch
    if target.direct:
        pixels, step = target.pixels + part.top * target.pitch + 4 * part.left, target.pitch
    for y in range(part.bottom - part.top):
        kernels.average(
            pixels + y * step, samples + y * n * pitch, pitch, part.right - part.left, n
        )
    if not target.direct:
        unstage(target, &part, pixels, step)
