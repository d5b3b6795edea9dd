"""The engine for Larger than Life, which keeps a byte a cell and carries out a plan of plans.py.

Strips. A world is cut into a strip of rows for each thread. A strip has two frames of live cells,
for even and odd generations, and two more for ages or states if there are any. Around its own cells
a frame has a halo as deep as the radius, which holds the cells beyond or stays dead.

Partial sums. The plan treats a frame as one long row, with only zeros before it. So running sums
start from zero, 2 * radius + 1 rows early, and no read is tested against an edge. A thread holds
only a chunk of rows of each sum, behind as much of the chunk before as the plan looks back on. A
chunk starts at a row's first cell, which starts a vector.

Extents. If empty space stays empty, a strip is stepped only near the rows that hold something.
Above those every sum is zero, so the running sums may start there instead.
"""

# fastcore: hot loops

cimport cython
from libc.stdint cimport INT64_MAX, int8_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memmove, memset

from fastcore.life._arrays.driver.driver cimport MASK, STATE, ByteDriver, Pass, quickest_division
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._native.hints cimport CACHE_LINE
from fastcore.runtime._native.sizes cimport divide_up, round_up
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef extern from "fastcore/life/_arrays/larger/larger.h" nogil:
    enum:
        WIDEST_VECTOR

    ctypedef struct Span:
        uint32_t least_birth, births, least_survival, survivals

    ctypedef struct LargerKernels:
        void (*sum)(const uint8_t** rows, int added, int taken, Py_ssize_t lag, Py_ssize_t width,
                    uint8_t* out) noexcept nogil
        void (*change)(const int8_t* changes, int count_bytes, Py_ssize_t width,
                       void* counts) noexcept nogil
        void (*judge_sum)(const Span* span, bint further, const uint8_t** rows, int terms,
                          const uint8_t* alive, Py_ssize_t width, uint8_t* out) noexcept nogil
        void (*judge_wide)(const Span* span, bint further, const void* counts, int count_bytes,
                           const uint8_t* alive, Py_ssize_t width, uint8_t* out) noexcept nogil
        void (*advance)(int states, Py_ssize_t width, uint8_t* favoured, const uint8_t* values,
                        uint8_t* out) noexcept nogil

    const LargerKernels* larger_kernels(int isa)


cdef enum:
    VALUES = 2  # The first frame of ages or states.
    ZERO_ROWS = 3  # Before a frame's halo. A plan looks back that much further than the radius.
    WORD = 8  # The halo's columns are copied so many at a time.
    CHUNK_BYTES = 4096
    RADII_TO_SKIP = 8  # A lower world has too few empty rows to repay looking for them.
    TERMS_A_NANOSECOND = 64  # Each for one cell.
    TERMS_TO_JUDGE = 16  # Testing a cell's count costs as much as so many terms.
    TIME_A_THREAD = 6000  # The nanoseconds of a generation that repay another thread.
    LONGEST_CUT = 1 << 23  # In nanoseconds. A generation can take 2 s, so Ctrl-C needs cuts.


cdef struct Term:
    bint of_cells
    Py_ssize_t offset  # From the chunk's place in the frame, or else in a thread's scratch.


cdef struct Partial:
    int added, taken  # Its terms, which follow those of the partial before.
    Py_ssize_t start  # Of its chunk, in a thread's scratch.
    Py_ssize_t history  # The bytes before that which are read.
    Py_ssize_t lag  # How far back it reads itself.


cdef struct Extent:
    Py_ssize_t top, bottom  # A frame's rows before `top`, and from `bottom` on, are all zeros.


# A cache line, as each strip's thread writes its own in every generation.
cdef struct Extents:
    Extent frames[2]
    Extent padding[2]


cdef inline bint all_zeros(const uint8_t* row, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t x
    cdef uint8_t seen = 0
    for x in range(size):
        seen |= row[x]
    return not seen


@cython.final
cdef class Larger(ByteDriver):
    """A unit is a strip."""

    cdef Py_ssize_t strips, strip_rows  # In a world, and in each strip but its last.
    cdef Py_ssize_t radius, margin, padded, stride, frame_bytes, chunk_rows, cut_rows
    cdef int states, frames
    cdef double step_time  # Of a row.
    cdef bint skips_rows
    cdef Arena layout  # It holds all that depends on the strips.
    cdef uint8_t* memory
    cdef Extents* extents  # Of each strip, or NULL if all rows must be stepped.

    cdef Partial* partials
    cdef Term* terms
    cdef Py_ssize_t* totals
    cdef Span* spans
    cdef int partial_count, term_count, total_count, span_count, count_bytes
    cdef uint8_t* scratch  # For each thread: the terms' addresses, a row of counts, and the sums.
    cdef Py_ssize_t counts_start, scratch_bytes

    def __cinit__(
        self, const uint8_t[:, :, ::1] cells, plan, int states, bint torus, bint ages, threads,
        generations,
    ):
        self.begin(cells.shape, torus)
        self.radius, self.states = plan.radius, states
        self.frames = 4 if ages or states > 2 else 2
        self.margin = round_up(self.radius, WORD)
        self.padded = round_up(self.width, WIDEST_VECTOR)
        self.stride = self.margin + max(self.width + self.margin, self.padded)
        self.stride = round_up(self.stride, WIDEST_VECTOR // 2)
        self.chunk_rows = min(CHUNK_BYTES // self.stride + 2, self.height)
        self.adopt(plan)
        self.encode(STATE if self.frames > VALUES else MASK, states, ages)
        cdef bint fills_space = any([span[0] == 0 < span[1] for span in plan.spans])
        # Extents make Golly's Bosco, a small pattern on a torus, 3.8x as fast.
        self.skips_rows = self.height > RADII_TO_SKIP * self.radius and not fills_space

        self.step_time = <double>self.stride * (self.term_count + TERMS_TO_JUDGE)
        self.step_time /= TERMS_A_NANOSECOND
        self.generation_time = self.step_time * self.worlds * self.height
        self.cut_rows, self.keeps_old_cells = <Py_ssize_t>(LONGEST_CUT / self.step_time) + 1, True
        self.choose_threads(threads, generations, TIME_A_THREAD)
        self.divides_by_team = self.worlds < self.sharers
        self.lay_out(self.laid_out_for)
        self.load(&cells[0, 0, 0])

    cdef int lay_out(self, int sharers) except -1:
        cdef Py_ssize_t strip, strips = 1
        if self.worlds < sharers:
            strips = quickest_division(
                self.worlds, sharers, self.height, -self.first_row(), 1, self.height
            )
        cdef Py_ssize_t rows = divide_up(self.height, strips), summed = rows - self.first_row()
        strips = divide_up(self.height, rows)
        cdef Py_ssize_t units = self.worlds * strips, cuts = divide_up(summed, self.cut_rows)
        cdef Py_ssize_t frame_bytes = (ZERO_ROWS + rows + 2 * self.radius) * self.stride
        cdef Py_ssize_t nbytes = units * self.frames * frame_bytes + ZERO_ROWS * self.stride
        cdef Arena layout = Arena()
        cdef uint8_t* memory = <uint8_t*>layout.aligned_zeros(nbytes + CACHE_LINE, 1)
        cdef void* scratch = layout.aligned_zeros(min(self.threads, units), self.scratch_bytes)
        cdef Extents* extents = NULL
        if self.skips_rows and cuts == 1:
            extents = <Extents*>layout.aligned_zeros(units, sizeof(Extents))

        self.layout, self.scratch, self.extents = layout, <uint8_t*>scratch, extents
        self.memory = memory + (0 - <size_t>self.margin) % CACHE_LINE  # Cells start a vector.
        self.strips, self.strip_rows, self.units, self.cuts = strips, rows, units, cuts
        self.frame_bytes, self.nbytes = frame_bytes, nbytes
        self.generation_time = self.step_time * units * summed
        self.longest_pass = 1 if strips > 1 or cuts > 1 else INT64_MAX
        for strip in range(units if extents else 0):
            extents[strip].frames[self.start & 1] = Extent(0, self.rows_in(strip))
            extents[strip].frames[~self.start & 1] = Extent(self.rows_in(strip), 0)
        return 0

    cdef int adopt(self, plan) except -1:
        """Turn the plan's rows and columns into offsets, and lay out a thread's scratch."""
        terms = [term for added, taken in plan.partials for term in added + taken]
        self.partial_count, self.term_count = len(plan.partials), len(terms)
        self.total_count, self.span_count = len(plan.totals), len(plan.spans)
        self.count_bytes = plan.count_bytes
        self.partials = <Partial*>self.arena.zeros(self.partial_count, sizeof(Partial))
        self.terms = <Term*>self.arena.zeros(self.term_count, sizeof(Term))
        self.totals = <Py_ssize_t*>self.arena.zeros(self.total_count, sizeof(Py_ssize_t))
        self.spans = <Span*>self.arena.zeros(self.span_count, sizeof(Span))
        cdef Py_ssize_t i, source, dy, dx, chunk = self.chunk_rows * self.stride + WIDEST_VECTOR
        cdef Partial* partial
        for source, dy, dx in terms + plan.totals:
            if source >= 0:
                partial = &self.partials[source]
                partial.history = max(partial.history, -dy * self.stride - dx)
        self.counts_start = round_up(len(terms + plan.totals) * sizeof(uint8_t*), CACHE_LINE)
        cdef Py_ssize_t end = self.counts_start + self.padded * self.count_bytes
        for i, (added, taken) in enumerate(plan.partials):
            partial = &self.partials[i]
            partial.added, partial.taken = len(added), len(taken)
            partial.lag = self.stride - 1 if partial.history >= self.stride - 1 else chunk
            partial.start = round_up(end + partial.history, CACHE_LINE)
            end = partial.start + chunk
        self.scratch_bytes = round_up(end, CACHE_LINE)
        for i, (source, dy, dx) in enumerate(terms):
            self.terms[i] = Term(source < 0, dy * self.stride + dx)
            if source >= 0:
                self.terms[i].offset += self.partials[source].start
        for i, (source, _, dx) in enumerate(plan.totals):
            self.totals[i] = self.partials[source].start + dx
        for i, span in enumerate(plan.spans):
            self.spans[i] = Span(span[0], span[1], span[2], span[3])
        return 0

    cdef inline uint8_t* strip_row(self, Py_ssize_t strip, int frame, Py_ssize_t y) noexcept nogil:
        """The start of a row, at the halo. Strips are counted through all the worlds."""
        cdef Py_ssize_t above = ZERO_ROWS + self.radius + y
        return self.memory + (strip * self.frames + frame) * self.frame_bytes + above * self.stride

    cdef inline Py_ssize_t rows_in(self, Py_ssize_t strip) noexcept nogil:
        return min(self.strip_rows, self.height - strip % self.strips * self.strip_rows)

    cdef inline uint8_t* world_row(self, Py_ssize_t world, int frame, Py_ssize_t y) noexcept nogil:
        cdef Py_ssize_t strip = world * self.strips + y // self.strip_rows
        return self.strip_row(strip, frame, y % self.strip_rows)

    cdef uint8_t* cells_at(self, Py_ssize_t world, Py_ssize_t y) noexcept nogil:
        return self.world_row(world, self.frames - 2 + (self.start & 1), y) + self.margin

    cdef void finish_loading(self, Py_ssize_t world, Py_ssize_t y, uint8_t* cells) noexcept nogil:
        cdef uint8_t* alive = cells - (self.frames - 2) * self.frame_bytes
        cdef uint8_t oldest_alive = self.oldest_alive
        cdef Py_ssize_t x, width = self.width
        if self.frames > VALUES:
            for x in range(width):
                alive[x] = 255 if <uint8_t>(cells[x] - 1) < oldest_alive else 0
        self.wrap_sides(alive)

    cdef void step_unit(self, Py_ssize_t unit, Py_ssize_t cut, const Pass* now) noexcept nogil:
        cdef Py_ssize_t y = self.first_row() + cut * self.cut_rows
        cdef int64_t generation
        for generation in range(now.generation, now.generation + now.length):
            if cut == 0:
                self.fetch_halo(unit, generation & 1)
            if self.extents:
                self.step_extent(now.worker, unit, generation & 1)
            else:
                self.step_rows(now.worker, unit, generation & 1, y, y + self.cut_rows, cut == 0)

    cdef void step_extent(self, int worker, Py_ssize_t strip, int frame) noexcept nogil:
        """Step the rows that can come alive, and those in which the other frame has old cells."""
        cdef Extent now = self.narrow_extent(strip, frame)
        cdef Extent* other = &self.extents[strip].frames[1 - frame]
        cdef Py_ssize_t rows = self.rows_in(strip), halo = self.radius * self.stride
        # The sums read some columns ahead, so they start a row before any count is above zero.
        cdef Py_ssize_t top = now.top - self.radius - 1, bottom = now.bottom + self.radius
        if self.strips > 1 or self.torus and (top < 0 or bottom > rows):
            if top >= 0 and not all_zeros(self.strip_row(strip, frame, -self.radius), halo):
                top = -1
            if bottom < rows and not all_zeros(self.strip_row(strip, frame, rows), halo):
                bottom = rows
        top, bottom = min(top, other.top), min(max(bottom, other.bottom), rows)
        self.step_rows(worker, strip, frame, top if top >= 0 else self.first_row(), bottom, True)
        other[0] = Extent(max(top, 0), bottom)

    cdef inline Extent narrow_extent(self, Py_ssize_t strip, int frame) noexcept nogil:
        """Take the empty rows off both ends of a frame's extent."""
        cdef Extent* extent = &self.extents[strip].frames[frame]
        cdef Py_ssize_t top = extent.top, bottom = extent.bottom
        while top < bottom and not self.holds_any(strip, frame, top):
            top += 1
        while top < bottom and not self.holds_any(strip, frame, bottom - 1):
            bottom -= 1
        extent[0] = Extent(top, bottom) if top < bottom else Extent(self.rows_in(strip), 0)
        return extent[0]

    cdef inline bint holds_any(self, Py_ssize_t strip, int frame, Py_ssize_t y) noexcept nogil:
        """The sums take in a row's padding too, so stray bytes there count."""
        if not all_zeros(self.strip_row(strip, frame, y), self.stride):
            return True
        return self.states > 2 and not all_zeros(
            self.strip_row(strip, VALUES + frame, y) + self.margin, self.width
        )

    cdef inline Py_ssize_t first_row(self) noexcept nogil:
        """Where the running sums start."""
        return -2 * self.radius - 1

    cdef void step_rows(
        self, int worker, Py_ssize_t strip, int frame, Py_ssize_t y, Py_ssize_t stop, bint afresh
    ) noexcept nogil:
        """Step a strip from row `y`, either `afresh` or where this thread left off."""
        cdef const LargerKernels* kernels = larger_kernels(isa_in_use())
        cdef uint8_t* scratch = self.scratch + worker * self.scratch_bytes
        cdef Py_ssize_t i, count
        cdef Partial partial
        if afresh:
            memset(scratch + self.counts_start, 0, self.padded * self.count_bytes)
            for partial in self.partials[:self.partial_count]:
                memset(scratch + partial.start - partial.history, 0, partial.history)
        stop = min(stop, self.rows_in(strip))
        while y < stop:
            # An odd number of rows is whole vectors, from its first cell to its last.
            count = 1 if y < 0 else (min(self.chunk_rows, stop - y) - 1) // 2 * 2 + 1
            self.sum_chunk(kernels, strip, frame, y, count * self.stride, scratch)
            self.finish_chunk(kernels, strip, frame, y, count, scratch)
            for partial in self.partials[:self.partial_count]:
                i = partial.start - partial.history
                memmove(scratch + i, scratch + i + count * self.stride, partial.history)
            y += count

    cdef void fetch_halo(self, Py_ssize_t strip, int frame) noexcept nogil:
        cdef Py_ssize_t i, top = strip % self.strips * self.strip_rows, rows = self.rows_in(strip)
        for i in range(self.radius):
            self.fetch_row(strip, frame, top, -1 - i)
            self.fetch_row(strip, frame, top, rows + i)

    cdef inline void fetch_row(
        self, Py_ssize_t strip, int frame, Py_ssize_t top, Py_ssize_t y
    ) noexcept nogil:
        """Copy a row of the halo from the strip that owns it."""
        cdef Py_ssize_t source = ((top + y) % self.height + self.height) % self.height
        cdef const uint8_t* row = self.world_row(strip // self.strips, frame, source)
        if self.torus or source == top + y:
            memcpy(self.strip_row(strip, frame, y), row, self.stride)

    cdef inline void sum_chunk(
        self,
        const LargerKernels* kernels,
        Py_ssize_t strip,
        int frame,
        Py_ssize_t y,
        Py_ssize_t size,
        uint8_t* scratch,
    ) noexcept nogil:
        cdef const uint8_t** rows = <const uint8_t**>scratch
        cdef uint8_t* zeros = self.strip_row(strip, frame, -self.radius - ZERO_ROWS)
        cdef Py_ssize_t i, place = (ZERO_ROWS + self.radius + y) * self.stride + self.margin
        cdef Partial partial
        for i in range(self.term_count):
            if self.terms[i].of_cells:
                # Early chunks are single rows, so one that starts before the frame is all zeros.
                rows[i] = zeros + max(place + self.terms[i].offset, 0)
            else:
                rows[i] = scratch + self.terms[i].offset
        size = round_up(size, WIDEST_VECTOR)
        for partial in self.partials[:self.partial_count]:
            kernels.sum(
                rows, partial.added, partial.taken, partial.lag, size, scratch + partial.start
            )
            rows += partial.added + partial.taken

    cdef inline void finish_chunk(
        self,
        const LargerKernels* kernels,
        Py_ssize_t strip,
        int frame,
        Py_ssize_t y,
        Py_ssize_t count,
        uint8_t* scratch,
    ) noexcept nogil:
        """Take the counts of some rows from the partial sums, and write their next cells."""
        cdef const uint8_t* alive = self.strip_row(strip, frame, max(y, 0)) + self.margin
        cdef uint8_t* out = self.strip_row(strip, 1 - frame, max(y, 0)) + self.margin
        cdef Py_ssize_t row, size = (count - 1) * self.stride + self.padded
        cdef Py_ssize_t to_values = VALUES * self.frame_bytes
        cdef const uint8_t** rows = <const uint8_t**>scratch
        cdef int i
        if self.count_bytes > 1:
            for row in range(count):
                self.judge_wide(kernels, alive, out if y >= 0 else NULL, row * self.stride, scratch)
        if y < 0:
            return
        if self.count_bytes == 1:
            for i in range(self.total_count):
                rows[i] = scratch + self.totals[i]
            for i in range(self.span_count):
                kernels.judge_sum(&self.spans[i], i > 0, rows, self.total_count, alive, size, out)
        if self.frames > VALUES:
            kernels.advance(self.states, size, out, alive + to_values, out + to_values)
        for row in range(count):
            self.wrap_sides(out + row * self.stride)

    cdef inline void judge_wide(
        self,
        const LargerKernels* kernels,
        const uint8_t* alive,
        uint8_t* out,
        Py_ssize_t place,
        uint8_t* scratch,
    ) noexcept nogil:
        """Move the counts down to the row at `place` in the chunk, and judge it into any `out`."""
        cdef uint8_t* counts = scratch + self.counts_start
        cdef int i, size = self.count_bytes
        for i in range(self.total_count):
            kernels.change(<int8_t*>scratch + self.totals[i] + place, size, self.padded, counts)
        for i in range(self.span_count if out else 0):
            kernels.judge_wide(
                &self.spans[i], i > 0, counts, size, alive + place, self.padded, out + place
            )

    cdef inline void wrap_sides(self, uint8_t* cells) noexcept nogil:
        cdef Py_ssize_t x = 0, width = self.width, margin = self.margin
        if not self.torus:
            memset(cells + width, 0, self.stride - width)
        elif width < WORD:
            for x in range(margin):
                cells[width + x], cells[-1 - x] = cells[x], cells[width - 1 - x]
        else:  # Outwards, so that a halo which is wider than the world copies from itself.
            while x < margin:
                memcpy(cells + width + x, cells + x, WORD)
                x += WORD
                memcpy(cells - x, cells + width - x, WORD)
