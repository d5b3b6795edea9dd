"""Bit-slicing across worlds: the layout for a batch of small ones. Nothing here needs the GIL.

The worlds are taken in groups of 256, and a cell of a group holds one bit of each. So vectors run
across the worlds, and are full however small those are.

A group has two frames, for even and odd generations. Each row has one more cell at either end,
which holds the opposite edge or stays dead. Counter layers follow the frames, as in slabs.pxd.
"""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from fastcore.life._arrays.bitsliced.slabs cimport BANDS, SlabKernels, counters_for, slab_kernels
from fastcore.life._rules.native cimport MAX_STATE_BITS, NativeRule
from fastcore.runtime._native.hints cimport CACHE_LINE
from fastcore.runtime._native.sizes cimport divide_up
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef extern from "fastcore/life/_arrays/bitsliced/batches.h" nogil:
    enum:
        PITCH, GROUP_WORLDS, GROUP_CHUNK_ROWS

    ctypedef struct GroupRules:
        uint8_t born[9][PITCH]
        uint8_t survives[9][PITCH]

    ctypedef struct BatchKernels:
        void (*step)(const NativeRule* rule, const GroupRules* own, const uint8_t* above,
                     const uint8_t* rows, const uint8_t* below, uint8_t* out, Py_ssize_t count,
                     Py_ssize_t stride, Py_ssize_t width) noexcept nogil
        void (*count)(const uint8_t* row, Py_ssize_t layer_bytes, int layers, Py_ssize_t width,
                      uint32_t counts[8][PITCH]) noexcept nogil

    const BatchKernels* batch_kernels(int isa)


cdef struct Batch:
    # Set by the caller, before `measure_batch`.
    Py_ssize_t worlds, height, width
    NativeRule rule
    bint torus, ages

    Py_ssize_t count  # Of the groups.
    Py_ssize_t stride, layer_bytes, group_bytes, nbytes
    int counters  # Layers after the two frames.

    uint8_t* memory  # Then set by the caller, to `nbytes` zeros that start a cache line.
    GroupRules* rules  # And to `count` of these, zeroed, if each world has a rule of its own.


cdef enum:
    RUN = 256  # The cells of a world that are converted at a time.


cdef inline uint8_t* frame_of(
    const Batch* batch, Py_ssize_t group, int64_t generation
) noexcept nogil:
    return batch.memory + group * batch.group_bytes + (generation & 1) * batch.layer_bytes


cdef inline uint8_t* counters_of(const Batch* batch, Py_ssize_t group) noexcept nogil:
    return batch.memory + group * batch.group_bytes + 2 * batch.layer_bytes


cdef inline uint8_t* dead_row(const Batch* batch) noexcept nogil:
    return batch.memory + batch.count * batch.group_bytes


cdef inline void measure_batch(Batch* batch) noexcept nogil:
    batch.count = divide_up(batch.worlds, GROUP_WORLDS)
    batch.counters = counters_for(batch.rule.states, batch.ages)
    # An odd number of lines a row spreads a column over all the sets of the cache.
    batch.stride = (divide_up((batch.width + 2) * PITCH, CACHE_LINE) | 1) * CACHE_LINE
    batch.layer_bytes = batch.height * batch.stride
    batch.group_bytes = (2 + batch.counters) * batch.layer_bytes
    batch.nbytes = batch.count * batch.group_bytes + batch.stride


cdef inline void set_rule(
    Batch* batch, Py_ssize_t world, uint16_t birth, uint16_t survival
) noexcept nogil:
    cdef GroupRules* rules = batch.rules + world // GROUP_WORLDS
    cdef int count, byte = world % GROUP_WORLDS // 8, bit = world % 8
    for count in range(9):
        rules.born[count][byte] |= (birth >> count & 1) << bit
        rules.survives[count][byte] |= (survival >> count & 1) << bit


cdef inline Py_ssize_t locate(
    const Batch* batch, Py_ssize_t start, Py_ssize_t* places
) noexcept nogil:
    """Find where a layer keeps a run of cells, in reading order. Returns how many they are."""
    cdef Py_ssize_t i, run = min(batch.height * batch.width - start, <Py_ssize_t>RUN)
    cdef Py_ssize_t y = start // batch.width, x = start % batch.width
    for i in range(run):
        places[i] = y * batch.stride + (x + 1) * PITCH
        x += 1
        if x == batch.width:
            y, x = y + 1, 0
    return run


cdef inline Py_ssize_t worlds_in(const Batch* batch, Py_ssize_t group) noexcept nogil:
    return min(batch.worlds - group * GROUP_WORLDS, <Py_ssize_t>GROUP_WORLDS)


cdef inline void pack_group(
    const Batch* batch, Py_ssize_t group, const uint8_t* cells
) noexcept nogil:
    """Fill a group from the array of all the worlds. Eight at a time make a byte of each cell."""
    cdef const SlabKernels* kernels = slab_kernels(isa_in_use())
    cdef Py_ssize_t area = batch.height * batch.width, worlds = worlds_in(batch, group)
    cdef Py_ssize_t start = 0, run, byte, i
    cdef Py_ssize_t places[RUN]
    cdef uint8_t packed[1 + MAX_STATE_BITS][RUN]
    cdef const uint8_t* sources[BANDS]
    cdef uint8_t* out
    cdef int bit, layer
    cells += group * GROUP_WORLDS * area
    while start < area:
        run = locate(batch, start, places)
        for byte in range((worlds + 7) // 8):
            for bit in range(8):
                sources[bit] = cells + min(8 * byte + bit, worlds - 1) * area + start
            if batch.counters:
                kernels.pack_states(sources, run, batch.counters, batch.ages, RUN, packed[0])
            else:
                kernels.pack_cells(sources, run, packed[0])
            for layer in range(1 + batch.counters):
                out = frame_of(batch, group, 0) + (layer and layer + 1) * batch.layer_bytes + byte
                for i in range(run):
                    out[places[i]] = packed[layer][i]
        start += run


cdef inline void unpack_group(
    const Batch* batch, Py_ssize_t group, int64_t generation, uint8_t* out
) noexcept nogil:
    """Write a group into the array of all the worlds."""
    cdef const SlabKernels* kernels = slab_kernels(isa_in_use())
    cdef Py_ssize_t area = batch.height * batch.width, worlds = worlds_in(batch, group)
    cdef Py_ssize_t start = 0, run, byte, i
    cdef Py_ssize_t places[RUN]
    cdef uint8_t packed[MAX_STATE_BITS][RUN]
    cdef uint8_t* lines[BANDS]
    cdef const uint8_t* source
    cdef const uint8_t* values = frame_of(batch, group, generation)
    cdef int bit, layer, layers = max(batch.counters, 1)
    if batch.counters:
        values = counters_of(batch, group)
    out += group * GROUP_WORLDS * area
    while start < area:
        run = locate(batch, start, places)
        for byte in range((worlds + 7) // 8):
            for layer in range(layers):
                source = values + layer * batch.layer_bytes + byte
                for i in range(run):
                    packed[layer][i] = source[places[i]]
            for bit in range(8):
                lines[bit] = out + (8 * byte + bit) * area if 8 * byte + bit < worlds else NULL
            kernels.unpack(packed[0], RUN, layers, run, lines, start)
        start += run


cdef inline int64_t count_group(
    const Batch* batch, Py_ssize_t group, int64_t generation, int64_t* each
) noexcept nogil:
    """The group's cells that are not in state 0. Each world's are added to any `each`."""
    cdef const BatchKernels* kernels = batch_kernels(isa_in_use())
    cdef const uint8_t* values = frame_of(batch, group, generation)
    cdef uint32_t counts[8][PITCH]
    cdef int64_t total = 0
    cdef Py_ssize_t y, world
    cdef int layers = 1
    if batch.rule.states > 2:
        values, layers = counters_of(batch, group), batch.counters
    memset(counts, 0, sizeof(counts))
    for y in range(batch.height):
        kernels.count(
            values + y * batch.stride + PITCH, batch.layer_bytes, layers, batch.width, counts
        )
    for world in range(worlds_in(batch, group)):
        total += counts[world % 8][world // 8]
        if each:
            each[group * GROUP_WORLDS + world] += counts[world % 8][world // 8]
    return total


cdef inline void step_group(
    const Batch* batch, Py_ssize_t group, int64_t generation, int64_t generations, bint counting
) noexcept nogil:
    """Run on from `generation`. Without `counting`, the counter layers are left to go stale."""
    cdef const SlabKernels* kernels = slab_kernels(isa_in_use())
    cdef uint8_t* counters = counters_of(batch, group)
    cdef Py_ssize_t size = batch.layer_bytes
    cdef uint8_t* alive
    cdef int64_t done
    for done in range(generations):
        alive = frame_of(batch, group, generation + done + 1)
        step_frame(batch, group, frame_of(batch, group, generation + done), alive)
        if counting and batch.ages:
            kernels.age(alive, counters, size, size, 0)
        elif counting:
            kernels.decay(alive, counters, size, size, 0, batch.counters, batch.rule.states)


cdef inline void step_frame(
    const Batch* batch, Py_ssize_t group, uint8_t* frame, uint8_t* out
) noexcept nogil:
    cdef const BatchKernels* kernels = batch_kernels(isa_in_use())
    cdef const GroupRules* own = batch.rules + group if batch.rules else NULL
    cdef Py_ssize_t y, rows, stride = batch.stride, span = batch.width * PITCH
    cdef uint8_t* above = dead_row(batch)
    cdef uint8_t* last = above
    cdef uint8_t* row
    if batch.torus:
        above, last = frame + batch.layer_bytes - stride, frame
        for y in range(batch.height):
            row = frame + y * stride
            memcpy(row, row + span, PITCH)
            memcpy(row + span + PITCH, row + PITCH, PITCH)
    y = 0
    while y < batch.height:
        rows, row = min(batch.height - y, <Py_ssize_t>GROUP_CHUNK_ROWS), frame + y * stride
        kernels.step(
            &batch.rule, own, above, row, row + rows * stride if y + rows < batch.height else last,
            out + y * stride + PITCH, rows, stride, batch.width
        )
        above, y = row + (rows - 1) * stride, y + rows
