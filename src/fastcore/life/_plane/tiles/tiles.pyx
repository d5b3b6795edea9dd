# distutils: sources = src/fastcore/life/_plane/tiles/tiles_loops.c
"""The plane as 32×32 tiles, which sleep while they repeat with period 1 or 2.

The grid is staggered. In odd phases every tile lies one cell further east and south, so a step
reads only three neighbours: those to the east and south going forward, and those to the west and
north going back. The same three are the ones that read its result.

A tile keeps its cells for both phases, and a step overwrites those of two generations ago. If
nothing changed, then whoever reads them would compute what it already holds, and is not woken.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset

from fastcore.life._rules.native cimport Law, unpack_law
from fastcore.life._quadtree.build cimport FAR, MAX_PLANES, Builder
from fastcore.runtime._native.table cimport (
    Table, close_table, find, hash_key, intern, is_blank, larger_room, open_table, reindex, resize,
    row_at, table_bytes
)
from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime.signals cimport SignalPoll, poll_signals, start_polling


cdef extern from "fastcore/life/_plane/tiles/tiles.h" nogil:
    ctypedef struct Plane:
        uint32_t even[16]
        uint32_t odd[16]

    ctypedef unsigned (*StepTile)(
        const Law* law, int states, const Plane* own, const Plane* beside, const Plane* beyond,
        const Plane* corner, Plane* out
    ) noexcept nogil

    ctypedef struct TileKernels:
        StepTile (*choose)(const Law* law, int states, int backward) noexcept

    const TileKernels* tile_kernels(int isa)


cdef struct Tile:
    # The planes of phase 0 and then of phase 1 follow. Tile 0 stays empty, and stands for all
    # that are missing.
    int64_t place[2]
    uint32_t links[2][4]  # For each phase: itself, and the tiles beside, beyond and at the corner.
    uint8_t linked[2]  # A bit for each link that is not 0.
    uint8_t queued[2]
    uint8_t padding[12]


@cython.final
cdef class Tiles:
    cdef Table table
    cdef uint32_t* queues[2]
    cdef uint32_t lengths[2]
    cdef Law laws[2]
    cdef StepTile steps[2]
    cdef object law_owners
    cdef int states, bits, planes, phase
    cdef size_t max_memory
    cdef uint32_t sweep_at
    cdef SignalPoll poll
    cdef readonly uint64_t work
    """The steps of single tiles so far."""

    def __cinit__(self, laws, int states, size_t max_memory):
        self.law_owners = laws
        self.states, self.max_memory = states, max_memory
        self.bits = (states - 1).bit_length()
        self.planes = 1 if states == 2 else 1 + self.bits
        for phase in range(2):
            self.laws[phase] = unpack_law(laws[phase])
            self.steps[phase] = tile_kernels(isa_in_use()).choose(&self.laws[phase], states, phase)
        self.poll = start_polling()
        open_table(&self.table, 2, sizeof(Tile) - 16 + 2 * self.planes * sizeof(Plane), 2)
        self.make_room(64)

    def __dealloc__(self):
        close_table(&self.table)
        free(self.queues[0])
        free(self.queues[1])

    @property
    def awake(self):
        return self.lengths[0] + self.lengths[1]

    def load(self, const int64_t[:, ::1] blocks, const uint16_t[:, :, ::1] leaves):
        """Take the cells of `Tree.blocks`, once."""
        cdef Py_ssize_t index
        cdef uint32_t number
        cdef Tile* near[4]
        with nogil:
            for index in range(blocks.shape[0]):
                self.put(blocks[index, 0], blocks[index, 1], &leaves[blocks[index, 2], 0, 0])
                self.pace(index)
            # These cells did not come from the other phase, so both phases must be worked out.
            for number in range(1, self.table.count):
                self.gather(self.tile(number), 1, near)
                self.wake(near, 1, 0b1111)
                self.gather(self.tile(number), 0, near)
                self.wake(near, 0, 0b0001)
                self.pace(number)
        self.sweep_at = 2 * self.table.count + 256

    def run(self, uint64_t generations, uint64_t budget):
        """Step until `work` has grown by `budget` or all sleep. Returns the generations done."""
        cdef uint64_t done = 0, stop = self.work + budget
        with nogil:
            while done < generations and self.work < stop:
                if self.table.count >= self.sweep_at:
                    self.sweep()
                self.step()
                done += 1
                if not self.lengths[self.phase]:
                    break
        return done

    def cells(self):
        """The fields of a `Tree`, from the corner of the one that was loaded."""
        cdef Builder builder = Builder(self.bits)
        cdef uint32_t number
        with nogil:
            for number in range(1, self.table.count):
                self.export(self.tile(number), builder)
                self.pace(number)
        x, y, leaves, nodes = builder.finish()
        return x + self.phase, y + self.phase, leaves, nodes

    cdef int step(self) except -1 nogil:
        cdef int phase = self.phase, other = 1 - phase
        cdef size_t source = sizeof(Tile) + phase * self.planes * sizeof(Plane)
        cdef size_t target = sizeof(Tile) + other * self.planes * sizeof(Plane)
        cdef uint32_t index, length = self.lengths[phase]
        cdef unsigned readers
        cdef Tile* near[4]
        for index in range(length):
            self.gather(self.tile(self.queues[phase][index]), phase, near)
            near[0].queued[phase] = 0
            readers = self.steps[phase](
                &self.laws[phase],
                self.states,
                <Plane*>(<char*>near[0] + source),
                <Plane*>(<char*>near[1] + source),
                <Plane*>(<char*>near[2] + source),
                <Plane*>(<char*>near[3] + source),
                <Plane*>(<char*>near[0] + target),
            )
            self.wake(near, phase, readers)
            self.pace(index)
        self.work += length + 1
        self.lengths[phase] = 0
        self.phase = other
        return 0

    cdef inline void gather(self, Tile* tile, int phase, Tile** near) noexcept nogil:
        cdef int link
        near[0] = tile
        for link in range(1, 4):
            near[link] = self.tile(tile.links[phase][link])

    cdef inline int wake(self, Tile** near, int phase, unsigned readers) except -1 nogil:
        """Queue for the other phase those of a tile's links whose bits are set."""
        cdef uint32_t number
        if readers & ~near[0].linked[phase]:
            number = near[0].links[phase][0]
            self.add_neighbours(number, phase, readers)
            self.gather(self.tile(number), phase, near)
        cdef uint32_t* queue = self.queues[1 - phase]
        cdef uint32_t length = self.lengths[1 - phase], wanted, queued
        cdef int link
        for link in range(4):
            # A branch here would be hard to predict, so the number is written in any case.
            wanted, queued = readers >> link & 1, near[link].queued[1 - phase]
            queue[length] = near[0].links[phase][link]
            length += wanted & ~queued
            near[link].queued[1 - phase] = wanted | queued
        self.lengths[1 - phase] = length
        return 0

    cdef int add_neighbours(self, uint32_t number, int phase, unsigned readers) except -1 nogil:
        cdef int64_t place[2]
        cdef int link
        for link in range(4):
            if (readers & ~self.tile(number).linked[phase]) >> link & 1:
                neighbour(self.tile(number), phase, link, place)
                self.obtain(place)
        return 0

    cdef int64_t obtain(self, const int64_t* place) except -1 nogil:
        """The number of the tile at this place, which is made if it is missing."""
        cdef uint32_t number = find(&self.table, place, 2, hash_key(place, 2))
        if not number:
            if self.table.count == self.table.room:
                self.make_room(larger_room(self.table.room))
            number = intern(&self.table, place)
            self.link(number)
        return number

    cdef void link(self, uint32_t number) noexcept nogil:
        cdef int64_t place[2]
        cdef uint32_t other
        cdef int phase, link
        for phase in range(2):
            for link in range(4):
                neighbour(self.tile(number), phase, link, place)
                other = find(&self.table, place, 2, hash_key(place, 2))
                if other:
                    self.tile(number).links[phase][link] = other
                    self.tile(number).linked[phase] |= 1 << link
                    self.tile(other).links[1 - phase][link] = number
                    self.tile(other).linked[1 - phase] |= 1 << link

    cdef int make_room(self, size_t room) except -1 nogil:
        cdef uint32_t* queue
        cdef int phase
        while table_bytes(self.table.stride + 2 * sizeof(uint32_t), room) > self.max_memory:
            room -= (room - self.table.room + 1) // 2
            if room == self.table.room:
                raise MemoryError(f"the tiles need more than max_memory, {self.max_memory:,} bytes")
        resize(&self.table, room)
        for phase in range(2):
            queue = <uint32_t*>realloc(self.queues[phase], room * sizeof(uint32_t))
            if queue == NULL:
                raise MemoryError
            self.queues[phase] = queue
        return 0

    cdef int sweep(self) except -1 nogil:
        """Drop the tiles that are empty and asleep, such as those in a glider's wake."""
        cdef uint32_t number, kept = 1
        cdef Tile* tile
        cdef int phase
        for number in range(1, self.table.count):
            tile = self.tile(number)
            if tile.queued[0] or tile.queued[1] or not is_blank(tile + 1, 32 * self.planes):
                memset(tile.links, 0, sizeof(tile.links))
                tile.linked[0] = tile.linked[1] = 0
                if kept != number:
                    memcpy(self.tile(kept), tile, self.table.stride)
                kept += 1
            self.pace(number)
        self.table.count = kept
        reindex(&self.table)
        self.lengths[0] = self.lengths[1] = 0
        for number in range(1, kept):
            self.link(number)
            for phase in range(2):
                self.queues[phase][self.lengths[phase]] = number
                self.lengths[phase] += self.tile(number).queued[phase]
            self.pace(number)
        self.sweep_at = kept + kept // 2 + 256
        return 0

    cdef int put(self, int64_t x, int64_t y, const uint16_t* leaf) except -1 nogil:
        cdef int64_t[2] place = [(x >> 1) + FAR, (y >> 1) + FAR]
        cdef uint32_t number = self.obtain(place), alive
        cdef Plane* planes = <Plane*>(self.tile(number) + 1)
        cdef int row, bit, top = 16 * (y & 1), left = 16 * (x & 1)
        for row in range(16):
            alive = leaf[row]
            for bit in range(1, self.bits):
                alive &= ~leaf[16 * bit + row]
            row_of(planes, top + row)[0] |= alive << left
            for bit in range(self.planes - 1):
                row_of(planes + 1 + bit, top + row)[0] |= <uint32_t>leaf[16 * bit + row] << left
        return 0

    cdef int export(self, Tile* tile, Builder builder) except -1 nogil:
        cdef Plane* planes = <Plane*>(tile + 1) + (self.phase + 1) * self.planes - self.bits
        cdef uint16_t leaf[16 * MAX_PLANES]
        cdef int x, y, bit, row
        for y in range(2):
            for x in range(2):
                for bit in range(self.bits):
                    for row in range(16):
                        leaf[16 * bit + row] = row_of(planes + bit, 16 * y + row)[0] >> 16 * x
                builder.add(2 * (tile.place[0] - FAR) + x, 2 * (tile.place[1] - FAR) + y, leaf)
        return 0

    cdef inline Tile* tile(self, uint32_t number) noexcept nogil:
        return <Tile*>row_at(&self.table, number)

    cdef inline int pace(self, size_t index) except -1 nogil:
        return poll_signals(&self.poll) if index % 4096 == 4095 else 0


cdef inline uint32_t* row_of(Plane* plane, int row) noexcept nogil:
    return &plane.odd[row >> 1] if row & 1 else &plane.even[row >> 1]


cdef inline void neighbour(const Tile* tile, int phase, int link, int64_t* place) noexcept nogil:
    cdef int direction = -1 if phase else 1
    place[0] = tile.place[0] + direction * (link & 1)
    place[1] = tile.place[1] + direction * (link >> 1)
