"""Bit-slicing within a world: its layout, and the work on it. Nothing here needs the GIL.

Bands. A world is cut into eight bands of equal height, and bit b of each byte holds a cell of band
b. Where the height is no multiple of eight, the last bands overlap and compute the same cells.

The ring. The columns form a ring. Dead edges add one column, which is cleared each generation.

Slabs. The ring is cut into slabs, which are stepped in place. Each generation moves a slab's cells
one column to the left and costs it two columns on the right. So before a pass of n generations it
receives 2n ghost columns from the next slab, and then runs alone; afterwards the whole ring has
turned by n. A slab has two send buffers for its first columns, and writes one while the slab before
it reads the other.

Layers. The first holds the live cells. Ages, or the states of a Generations rule, are binary
counters in further layers.
"""

from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.string cimport memcpy

from fastcore.life._arrays.driver.driver cimport Pass, quickest_division
from fastcore.life._rules.native cimport NativeRule
from fastcore.runtime._native.bits cimport highest_bit
from fastcore.runtime._native.hints cimport CACHE_LINE
from fastcore.runtime._native.sizes cimport divide_up, round_up
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef extern from "fastcore/life/_arrays/bitsliced/bitsliced.h" nogil:
    enum:
        BANDS, CHUNK_ROWS, WIDEST_VECTOR, AGE_LAYERS

    ctypedef struct Link:
        Py_ssize_t row
        int shift
        uint8_t mask

    ctypedef struct Border:
        Link links[BANDS]
        int count

    ctypedef struct SlabKernels:
        void (*step)(const NativeRule* rule, const uint8_t* above, uint8_t* rows,
                     const uint8_t* below, Py_ssize_t count, Py_ssize_t stride,
                     Py_ssize_t width) noexcept nogil
        void (*border)(const Border* border, const uint8_t* rows, Py_ssize_t stride,
                       Py_ssize_t width, uint8_t* out) noexcept nogil
        void (*age)(const uint8_t* alive, uint8_t* counters, Py_ssize_t layer_bytes,
                    Py_ssize_t width, int drift) noexcept nogil
        void (*decay)(uint8_t* alive, uint8_t* counters, Py_ssize_t layer_bytes, Py_ssize_t width,
                      int drift, int layers, int states) noexcept nogil
        void (*pack_cells)(const uint8_t** cells, Py_ssize_t width, uint8_t* alive) noexcept nogil
        void (*pack_states)(const uint8_t** cells, Py_ssize_t width, int layers, bint ages,
                            Py_ssize_t layer_bytes, uint8_t* alive) noexcept nogil
        void (*unpack)(const uint8_t* row, Py_ssize_t layer_bytes, int layers, Py_ssize_t width,
                       uint8_t** out, Py_ssize_t left) noexcept nogil
        int64_t (*count)(const uint8_t* row, Py_ssize_t layer_bytes, int layers, uint8_t mask,
                         Py_ssize_t width) noexcept nogil

    const SlabKernels* slab_kernels(int isa)


cdef struct Slabs:
    # Set by the caller, before `measure`.
    Py_ssize_t worlds, height, width
    NativeRule rule, second_rule
    bint torus, ages
    bint alternates  # Whether the two rules take turns.
    bint few  # Whether so few generations will be run that packing them is most of the work.

    Py_ssize_t rows  # In a band.
    Py_ssize_t period  # The columns of the ring.
    Py_ssize_t count  # Slabs in a world.
    Py_ssize_t stride, layer_bytes, slab_bytes, buffer_bytes, nbytes
    int counters  # Layers after the first.
    int64_t longest_pass  # The generations that a slab can run without the others.
    Border above, below

    uint8_t* memory  # Then set by the caller, to `nbytes` zeros that start a cache line.
    int64_t origin  # And to the generation that is packed, at which the ring has yet to turn.


cdef enum:
    DEPTH = 16  # The most generations in a pass.
    SPARE_ROWS = 3  # One below the bands, and two that take turns above a chunk.
    # A slab should stay in the second-level cache, yet be much wider than its ghost columns.
    SLAB_BYTES = 1 << 19
    NARROWEST_CACHED_SLAB = 512
    NARROWEST_SLAB = 2 * DEPTH  # It must hold all the ghost columns of the slab before it.
    WORLDS_TO_BALANCE = 4  # With so many for each thread, whole worlds share out evenly enough.
    WIDEST_SLAB = 2048
    WIDEST_CONVERTED_SLAB = 8192  # Long runs of memory are packed and unpacked faster.
    SETS = 1 << 13  # Bytes that are this far apart compete for a place in the first-level cache.
    FEWEST_SKEWED_ROWS = 32


cdef struct Span:
    Py_ssize_t start, stop


cdef inline Py_ssize_t band_start(const Slabs* slabs, int band) noexcept nogil:
    return min(band * slabs.rows, slabs.height - slabs.rows)


cdef inline bint owns(const Slabs* slabs, int band, Py_ssize_t row) noexcept nogil:
    """Of the bands that hold a row of the world, the first owns it."""
    return band_start(slabs, band) + row >= band * slabs.rows


cdef inline Span columns_of(const Slabs* slabs, Py_ssize_t slab) noexcept nogil:
    """A slab's columns, before the ring has turned. Slabs differ in width by one at most."""
    cdef Py_ssize_t index = slab % slabs.count
    cdef Py_ssize_t each = slabs.period // slabs.count, extra = slabs.period % slabs.count
    cdef Py_ssize_t start = index * each + min(index, extra)
    return Span(start, start + each + (index < extra))


cdef inline Py_ssize_t turned(const Slabs* slabs, Py_ssize_t x, int64_t generation) noexcept nogil:
    """The world's column that has come to this place in the ring."""
    return (x + generation - slabs.origin) % slabs.period


cdef inline uint8_t* layers_of(const Slabs* slabs, Py_ssize_t slab) noexcept nogil:
    return slabs.memory + slab * slabs.slab_bytes


cdef inline uint8_t* buffer_of(const Slabs* slabs, Py_ssize_t slab, int buffer) noexcept nogil:
    return layers_of(slabs, slab + 1) - (buffer + 1) * slabs.buffer_bytes


cdef inline int counters_for(int states, bint ages) noexcept nogil:
    if states > 2:
        return highest_bit(states - 1) + 1
    return AGE_LAYERS if ages else 0


cdef inline bint can_divide(const Slabs* slabs, int threads) noexcept nogil:
    return slabs.worlds < WORLDS_TO_BALANCE * threads and slabs.width >= 2 * NARROWEST_SLAB


cdef inline void measure(Slabs* slabs, int threads) noexcept nogil:
    """Work out the layout for this many threads, and its size."""
    slabs.rows = divide_up(slabs.height, BANDS)
    # Bands that start in the same set of the cache are slow to pack. One more row moves them apart.
    if slabs.few and slabs.rows >= FEWEST_SKEWED_ROWS and slabs.rows * slabs.width % SETS == 0:
        slabs.rows += 1
    slabs.period = slabs.width + (not slabs.torus)
    slabs.counters = counters_for(slabs.rule.states, slabs.ages)
    link_bands(slabs, &slabs.above, -1)
    link_bands(slabs, &slabs.below, slabs.rows)

    cdef Py_ssize_t rows = slabs.rows * (1 + slabs.counters)
    cdef Py_ssize_t widest = min(max(SLAB_BYTES // rows, NARROWEST_CACHED_SLAB), WIDEST_SLAB)
    if slabs.few:
        widest = WIDEST_CONVERTED_SLAB
    slabs.count = divide_up(slabs.period, widest)
    if can_divide(slabs, threads):
        slabs.count = quickest_division(
            slabs.worlds, threads, slabs.period, 2 * DEPTH, slabs.count,
            slabs.period // NARROWEST_SLAB,
        )
    slabs.longest_pass = DEPTH if slabs.count > 1 else INT64_MAX

    # An odd number of vectors a row spreads a column over all the sets of the cache.
    slabs.stride = round_up(columns_of(slabs, 0).stop + 2 * DEPTH, WIDEST_VECTOR) | WIDEST_VECTOR
    slabs.layer_bytes = slabs.rows * slabs.stride
    slabs.buffer_bytes = round_up(rows * 2 * DEPTH, CACHE_LINE) if slabs.count > 1 else 0
    slabs.slab_bytes = round_up((rows + SPARE_ROWS) * slabs.stride + 2, CACHE_LINE)
    slabs.slab_bytes += 2 * slabs.buffer_bytes
    slabs.nbytes = slabs.worlds * slabs.count * slabs.slab_bytes


cdef inline void link_bands(const Slabs* slabs, Border* border, Py_ssize_t row) noexcept nogil:
    """Find where each band's `row`, which is just outside it, is kept."""
    cdef Py_ssize_t y
    cdef int band, owner, index
    cdef Link link
    border.links[0] = Link(0, 0, 0)
    border.count = 0
    for band in range(BANDS):
        y = band_start(slabs, band) + row
        if not (slabs.torus or 0 <= y < slabs.height):
            continue
        y = (y + slabs.height) % slabs.height
        owner = <int>(y // slabs.rows)
        link = Link(y - band_start(slabs, owner), band - owner, 0)
        for index in range(border.count):
            if border.links[index].row == link.row and border.links[index].shift == link.shift:
                break
        else:
            index = border.count
            border.links[index] = link
            border.count += 1
        border.links[index].mask |= 1 << band
    border.count = max(border.count, 1)


cdef inline void pack_row(
    const Slabs* slabs, Py_ssize_t index, const uint8_t* cells
) noexcept nogil:
    """Fill one row of bands, counted through all the worlds. The next pass is number 0."""
    cdef const SlabKernels* kernels = slab_kernels(isa_in_use())
    cdef Py_ssize_t slab, width, world = index // slabs.rows, row = index % slabs.rows
    cdef uint8_t* out = layers_of(slabs, world * slabs.count) + row * slabs.stride
    cdef uint8_t* sent
    cdef const uint8_t* sources[BANDS]
    cdef Span span
    cdef int band
    cells += (world * slabs.height + row) * slabs.width
    for slab in range(slabs.count):
        span = columns_of(slabs, slab)
        width = min(span.stop, slabs.width) - span.start
        for band in range(BANDS):
            sources[band] = cells + band_start(slabs, band) * slabs.width + span.start
        if slabs.counters:
            kernels.pack_states(sources, width, slabs.counters, slabs.ages, slabs.layer_bytes, out)
        else:
            kernels.pack_cells(sources, width, out)
        if slabs.count > 1:
            sent = buffer_of(slabs, world * slabs.count + slab, 0) + row * 2 * DEPTH
            copy_columns(sent, slabs.rows * 2 * DEPTH, out, slabs.layer_bytes, 1 + slabs.counters)
        out += slabs.slab_bytes


cdef inline void unpack_row(
    const Slabs* slabs, Py_ssize_t index, int64_t generation, uint8_t* out
) noexcept nogil:
    """Write one row of bands, counted through all the worlds, into the array of them all."""
    cdef const SlabKernels* kernels = slab_kernels(isa_in_use())
    cdef Py_ssize_t slab, world = index // slabs.rows, row = index % slabs.rows
    cdef Py_ssize_t x, own, before, wrap
    cdef const uint8_t* values = layers_of(slabs, world * slabs.count) + row * slabs.stride
    cdef int band, layers = max(slabs.counters, 1)
    cdef uint8_t* lines[BANDS]
    cdef Span span
    values += slabs.layer_bytes if slabs.counters else 0
    out += (world * slabs.height + row) * slabs.width
    for band in range(BANDS):
        lines[band] = NULL
        if owns(slabs, band, row):
            lines[band] = out + band_start(slabs, band) * slabs.width
    for slab in range(slabs.count):
        span = columns_of(slabs, slab)
        x, own = turned(slabs, span.start, generation), span.stop - span.start
        # A slab may run to the world's right edge, and go on from the left one.
        before, wrap = min(own, slabs.width - x), slabs.period - x
        kernels.unpack(values, slabs.layer_bytes, layers, before, lines, x)
        if own > wrap:
            kernels.unpack(values + wrap, slabs.layer_bytes, layers, own - wrap, lines, 0)
        values += slabs.slab_bytes


cdef inline int64_t count_cells(const Slabs* slabs, Py_ssize_t index) noexcept nogil:
    """The cells that are not in state 0, in one row of bands."""
    cdef const SlabKernels* kernels = slab_kernels(isa_in_use())
    cdef Py_ssize_t slab, world = index // slabs.rows, row = index % slabs.rows
    cdef const uint8_t* values = layers_of(slabs, world * slabs.count) + row * slabs.stride
    cdef int band, layers = 1 + (slabs.counters if slabs.rule.states > 2 else 0)
    cdef int64_t total = 0
    cdef uint8_t owners = 0
    cdef Span span
    for band in range(BANDS):
        owners |= owns(slabs, band, row) << band
    for slab in range(slabs.count):
        span = columns_of(slabs, slab)
        total += kernels.count(values, slabs.layer_bytes, layers, owners, span.stop - span.start)
        values += slabs.slab_bytes
    return total


cdef inline void step_slab(
    const Slabs* slabs, Py_ssize_t slab, const Pass* now, bint counting
) noexcept nogil:
    """Run one pass, which may have any length if the slab is a whole world.

    Without `counting`, the counter layers are left to go stale.
    """
    cdef const SlabKernels* kernels = slab_kernels(isa_in_use())
    cdef Span span = columns_of(slabs, slab)
    cdef uint8_t* alive = layers_of(slabs, slab)
    cdef Py_ssize_t rows = slabs.rows * (1 + (slabs.counters if counting else 0))
    cdef Py_ssize_t own = span.stop - span.start, width = own
    cdef Py_ssize_t edge = slabs.period - 1 - turned(slabs, span.start, now.generation)
    cdef int64_t generation, end = now.generation + now.length
    cdef const NativeRule* rule
    for generation in range(now.generation, end):
        if width == own:
            width += 2 * min(end - generation, <int64_t>DEPTH)
            receive(slabs, slab, now.number & 1, rows, own, width)
        width -= 2
        rule = &slabs.second_rule if slabs.alternates and generation & 1 else &slabs.rule
        step_rows(slabs, kernels, rule, alive, width)
        if not slabs.torus:
            edge = (edge or slabs.period) - 1
            clear_columns(slabs, alive, edge, width)
        if counting:
            update_counters(slabs, kernels, alive, width)
    if slabs.count > 1:
        copy_columns(buffer_of(slabs, slab, ~now.number & 1), 2 * DEPTH, alive, slabs.stride, rows)


cdef inline void receive(
    const Slabs* slabs, Py_ssize_t slab, int buffer, Py_ssize_t rows, Py_ssize_t own,
    Py_ssize_t width,
) noexcept nogil:
    """Extend the slab from its `own` columns to `width`."""
    cdef uint8_t* layers = layers_of(slabs, slab)
    cdef Py_ssize_t row, x, following = slab - slab % slabs.count + (slab + 1) % slabs.count
    if slabs.count > 1:
        copy_columns(
            layers + own, slabs.stride, buffer_of(slabs, following, buffer), 2 * DEPTH, rows
        )
    elif own >= 2 * DEPTH:
        copy_columns(layers + own, slabs.stride, layers, slabs.stride, rows)
    else:  # So small a ring goes round more than once.
        for row in range(rows):
            for x in range(row * slabs.stride, row * slabs.stride + width - own):
                layers[x + own] = layers[x]


cdef inline void copy_columns(
    uint8_t* out, Py_ssize_t out_stride, const uint8_t* source, Py_ssize_t stride, Py_ssize_t rows
) noexcept nogil:
    cdef Py_ssize_t row
    for row in range(rows):
        memcpy(out + row * out_stride, source + row * stride, 2 * DEPTH)


cdef inline void step_rows(
    const Slabs* slabs, const SlabKernels* kernels, const NativeRule* rule, uint8_t* alive,
    Py_ssize_t width
) noexcept nogil:
    """One generation, a chunk of rows at a time so that each stays in the first-level cache."""
    cdef Py_ssize_t stride = slabs.stride, chunk = CHUNK_ROWS * stride, left = slabs.rows
    cdef uint8_t* below = alive + (1 + slabs.counters) * slabs.layer_bytes
    cdef uint8_t* above = below + stride
    cdef uint8_t* saved = above + stride
    kernels.border(&slabs.above, alive, stride, width + 2, above)
    kernels.border(&slabs.below, alive, stride, width + 2, below)
    while left > CHUNK_ROWS:
        memcpy(saved, alive + chunk - stride, width + 2)
        kernels.step(rule, above, alive, alive + chunk, CHUNK_ROWS, stride, width)
        above, saved = saved, above
        alive += chunk
        left -= CHUNK_ROWS
    kernels.step(rule, above, alive, below, left, stride, width)


cdef inline void clear_columns(
    const Slabs* slabs, uint8_t* alive, Py_ssize_t column, Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t row, rows = slabs.rows, stride = slabs.stride
    while column < width:
        for row in range(rows):
            alive[row * stride + column] = 0
        column += slabs.period


cdef inline void update_counters(
    const Slabs* slabs, const SlabKernels* kernels, uint8_t* alive, Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t _, layer = slabs.layer_bytes
    for _ in range(slabs.rows):
        if slabs.ages:
            kernels.age(alive, alive + layer, layer, width, 1)
        else:
            kernels.decay(alive, alive + layer, layer, width, 1, slabs.counters, slabs.rule.states)
        alive += slabs.stride
