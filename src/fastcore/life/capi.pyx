"""Life for other Cython modules: see capi.pxd."""

from libc.stdint cimport int64_t, uint8_t, uintptr_t
from libc.string cimport memset

from fastcore.life._arrays.bitsliced.slabs cimport (
    Phase,
    Slabs,
    measure,
    pack_row,
    phase_after,
    start_ring,
    step_slab,
    unpack_row,
)
from fastcore.runtime._native.buffer cimport Buffer, discard, try_resize
from fastcore.runtime._native.hints cimport CACHE_LINE


cdef int step(
    const uint8_t* cells,
    uint8_t* out,
    Py_ssize_t height,
    Py_ssize_t width,
    int64_t generations,
    unsigned birth,
    unsigned survival,
    bint torus,
) noexcept nogil:
    if not (cells and out) or min(height, width) < 1 or generations < 0 or (birth | survival) >> 9:
        return BAD_ARGUMENT
    cdef Slabs slabs
    memset(&slabs, 0, sizeof(slabs))
    slabs.worlds, slabs.height, slabs.width = 1, height, width
    slabs.rule.birth, slabs.rule.survival, slabs.rule.states = birth, survival, 2
    slabs.torus = torus
    measure(&slabs, 1)
    cdef Buffer memory = Buffer(NULL, 0, 0)  # An arena would need the GIL.
    if not try_resize(&memory, slabs.nbytes + CACHE_LINE):
        return NO_MEMORY
    slabs.memory = <uint8_t*>memory.data + (0 - <uintptr_t>memory.data) % CACHE_LINE
    memset(slabs.memory, 0, slabs.nbytes)

    cdef Py_ssize_t row, slab
    cdef int64_t now
    for row in range(slabs.rows):
        pack_row(&slabs, row, cells)
    cdef Phase phase = start_ring(&slabs)
    while generations > 0:
        now = min(generations, slabs.longest_run)
        for slab in range(slabs.count):
            step_slab(&slabs, slab, phase, now, False)
        phase = phase_after(&slabs, phase, now)
        generations -= now
    for row in range(slabs.rows):
        unpack_row(&slabs, row, phase, out)
    discard(&memory)
    return OK
