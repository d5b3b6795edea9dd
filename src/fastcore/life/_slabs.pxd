from libc.stdint cimport int64_t, uint8_t

from fastcore.life.bands cimport BandRule, Border


cdef struct Slabs:
    # Set by the caller, before `allocate`.
    Py_ssize_t worlds, height, width
    BandRule rule
    int states
    bint torus, ages

    Py_ssize_t rows  # In a band.
    Py_ssize_t period  # The columns of the ring.
    Py_ssize_t count  # Slabs in a world.
    Py_ssize_t stride, plane, slab_bytes, seam_bytes, nbytes
    int counters  # Planes after the first.
    int64_t longest_run  # The generations that a slab can run without the others.
    Border above, below
    void* allocation
    uint8_t* memory


cdef struct Phase:
    Py_ssize_t drift  # The column of the ring that the first slab starts with.
    int seam  # Which of its two seams each slab last wrote.


cdef bint allocate(Slabs* slabs, int threads) noexcept nogil
cdef void pack_row(const Slabs* slabs, Py_ssize_t index, const uint8_t* cells) noexcept nogil
cdef Phase start_ring(const Slabs* slabs) noexcept nogil
cdef void unpack_row(const Slabs* slabs, Py_ssize_t index, Phase phase, uint8_t* out) noexcept nogil
cdef int64_t count_slab(const Slabs* slabs, Py_ssize_t slab) noexcept nogil
cdef void step_slab(
    const Slabs* slabs, Py_ssize_t slab, Phase phase, int64_t generations, bint counting
) noexcept nogil
cdef Phase phase_after(const Slabs* slabs, Phase phase, int64_t generations) noexcept nogil
