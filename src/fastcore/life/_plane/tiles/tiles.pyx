"""The plane as 32×32 tiles, which sleep while they repeat with period 1 or 2.

The grid is staggered. In odd phases every tile lies one cell further east and south, so a step
reads only three neighbours: those to the east and south going forward, and those to the west and
north going back. The same three are the ones that read its result.

A tile keeps its cells for both phases, and a step overwrites those of two generations ago. If
nothing changed, then whoever reads them would compute what it already holds, and is not woken.

On a bounded grid a step leaves the cells outside as they are. They are dead, or they are ghosts,
which change whenever their cell of the rim does.
"""

# fastcore: hot loops

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastcore.life._plane.tiles.byte_tiles cimport (
    SIDE, TILE_BYTES, confine_bytes, count_bytes, put_bytes, step_bytes, take_bytes
)
from fastcore.life._plane.tiles.edges cimport (
    MAX_FLIPS, Edges, Flip, fill_edges, find_flips, is_on_rim, lines_within
)
from fastcore.life._plane.tiles.layout cimport (
    BESIDE, BEYOND, CORNER, LINKS, OWN, Layer, StepTile, Tile, TileKernels, neighbour, row_of,
    start_of, tile_kernels
)
from fastcore.life._quadtree.build cimport FAR, Builder
from fastcore.life._rules.native cimport MAX_STATE_BITS, NativeRule, fill_rule
from fastcore.life._tables.lookups cimport Lookups, lookups_for
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, set_capacity
from fastcore.runtime._native.table cimport (
    Table, close_table, find, hash_key, intern, is_blank, larger_room, open_table, reindex, resize,
    row_at, table_bytes
)
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef enum:
    PLACE_WORDS = 2  # A tile's key.
    FIRST_ROOM = 64
    SHORT_STEP = 16  # Generations.
    SWEEP_SLACK = 256  # Fewer new tiles than this do not repay a sweep.
    # Nanoseconds a tile.
    STEP_COST = 50
    TABLE_STEP_COST = 1000
    UPKEEP_COST = 200


@cython.final
cdef class Tiles:
    """A step writes only the other phase. So after any error, `cells` and `generation` still hold.

    Nothing else may be used then.
    """

    cdef Arena arena
    cdef Table table
    cdef Buffer* queue_buffers[2]
    cdef uint32_t* queues[2]  # For each phase, the tiles that are awake.
    cdef uint32_t lengths[2]
    cdef NativeRule rules[2]
    cdef const TileKernels* kernels
    cdef StepTile steps[2]
    cdef Lookups lookups  # A rule table has these, and its tiles hold bytes in place of layers.
    cdef bint bounded
    cdef Edges edges
    cdef Layer scratch[1 + MAX_STATE_BITS]
    cdef bint counted  # Whether these totals, and each tile's own, are up to date.
    cdef int64_t populations[2]
    cdef int state_bits, phase
    cdef int layers  # In one phase.
    cdef size_t max_memory
    cdef uint32_t sweep_at
    cdef Budget budget
    cdef readonly uint64_t generation
    cdef readonly uint64_t work
    """The steps of single tiles so far."""
    # How far `try_step` may go, and where its last step was to end.
    cdef public uint64_t last_generation
    cdef public double most_work
    cdef uint64_t step_end

    def __cinit__(self, rules, size_t max_memory):
        self.arena, self.max_memory, self.budget = Arena(), max_memory, start_budget()
        self.kernels = tile_kernels(isa_in_use())
        self.queue_buffers[0], self.queue_buffers[1] = self.arena.buffer(), self.arena.buffer()
        self.state_bits, self.lookups = (rules[0].states - 1).bit_length(), lookups_for(rules[0])
        if self.lookups is not None:
            self.layers = TILE_BYTES // sizeof(Layer)
        else:
            self.layers = 1 if self.state_bits == 1 else 1 + self.state_bits
            for phase in range(2):
                fill_rule(&self.rules[phase], rules[phase])
                self.steps[phase] = self.kernels.choose(&self.rules[phase], phase)
        cdef size_t payload = sizeof(Tile) - PLACE_WORDS * sizeof(int64_t) + self.cell_bytes()
        open_table(&self.table, PLACE_WORDS, payload, 2)
        self.make_room(FIRST_ROOM)

    def __dealloc__(self):
        close_table(&self.table)

    @property
    def awake(self):
        return self.lengths[0] + self.lengths[1]

    def bound(self, box, seams):
        """Keep the cells on a grid. Call it before `load`."""
        fill_edges(&self.edges, box, seams)
        self.bounded = True

    def load(self, const int64_t[:, ::1] blocks, const uint16_t[:, :, ::1] leaves):
        """Take the cells of `Tree.blocks`, once."""
        cdef Py_ssize_t index
        cdef uint32_t number
        cdef Tile* near[LINKS]
        with nogil:
            for index in range(blocks.shape[0]):
                self.put(blocks[index, 0], blocks[index, 1], &leaves[blocks[index, 2], 0, 0])
                spend(&self.budget, UPKEEP_COST)
            for number in range(1, self.table.count):
                if self.tile(number).on_rim:
                    self.move_ghosts(number, 0, self.tile(0).layers)
                    spend(&self.budget, UPKEEP_COST)
            # These cells did not come from the other phase, so both phases must be worked out.
            for number in range(1, self.table.count):
                self.gather(self.tile(number), 1, near)
                self.wake(near, 1, (1 << LINKS) - 1)
                self.gather(self.tile(number), 0, near)
                self.wake(near, 0, 1 << OWN)
                spend(&self.budget, UPKEEP_COST)
        self.sweep_at = 2 * self.table.count + SWEEP_SLACK

    cpdef run(self, uint64_t generations, uint64_t work):
        """Step until all sleep, or so much more work is done."""
        cdef uint64_t last = self.generation + generations, stop = self.work + work
        cdef uint64_t counting_ends = self.work + self.table.count  # Then a recount costs less.
        with nogil:
            while self.generation < last and self.work < stop:
                if self.table.count >= self.sweep_at:
                    self.sweep()
                self.step()
                self.counted &= self.work <= counting_ends
                if self.counted:
                    self.count_awake()
                if not self.lengths[self.phase]:
                    break

    def try_step(self, generations):
        """Take a step if it is short and within the limits, and return whether it was."""
        if type(generations) is not int or not 0 < generations <= SHORT_STEP:
            return False
        self.step_end = self.generation + <int>generations
        if self.step_end > self.last_generation or self.work >= self.most_work:
            return False
        while self.generation < self.step_end:  # Tiles that all sleep stop after one generation.
            self.run(self.step_end - self.generation, 1ULL << 62)
        return True

    @property
    def shortfall(self):
        """The generations that an error has cut off `try_step`."""
        return self.step_end - self.generation

    def population(self):
        """Once this has been called, short runs keep it up to date."""
        cdef uint32_t number
        cdef int phase
        if not self.counted:
            with nogil:
                for number in range(1, self.table.count):
                    for phase in range(2):
                        self.count(self.tile(number), phase)
                    spend(&self.budget, STEP_COST)
            self.counted = True
        return self.populations[self.phase]

    def cells(self):
        """The fields of a `Tree`, from the corner of the one that was loaded."""
        cdef Builder builder = Builder(self.state_bits)
        cdef uint32_t number
        with nogil:
            for number in range(1, self.table.count):
                self.export(self.tile(number), builder)
                spend(&self.budget, UPKEEP_COST)
        x, y, leaves, nodes = builder.finish()
        return x + self.phase, y + self.phase, leaves, nodes

    cdef int step(self) except -1 nogil:
        cdef int phase = self.phase, other = 1 - phase
        cdef size_t source = self.first_layer(phase), target = self.first_layer(other)
        cdef uint32_t index, length = self.lengths[phase]
        cdef unsigned readers
        cdef bint on_rim
        cdef Tile* near[LINKS]
        cdef Layer* out
        for index in range(length):
            self.gather(self.tile(self.queues[phase][index]), phase, near)
            near[OWN].queued[phase] = 0
            on_rim = near[OWN].on_rim
            out = &self.scratch[0] if on_rim else &near[OWN].layers[target]
            if self.lookups is None:
                readers = self.steps[phase](
                    &self.rules[phase],
                    &near[OWN].layers[source],
                    &near[BESIDE].layers[source],
                    &near[BEYOND].layers[source],
                    &near[CORNER].layers[source],
                    out,
                )
            else:
                spend(&self.budget, TABLE_STEP_COST)
                readers = self.step_by_table(near[OWN], out)
            if on_rim:
                self.finish_on_rim(self.queues[phase][index])
            else:
                self.wake(near, phase, readers)
            spend(&self.budget, STEP_COST)
        self.work += length + 1
        self.lengths[phase] = 0
        self.phase = other
        self.generation += 1
        return 0

    cdef unsigned step_by_table(self, const Tile* tile, Layer* out) noexcept nogil:
        cdef const uint8_t* sources[LINKS]
        cdef int link
        for link in range(LINKS):
            sources[link] = self.bytes_of(tile.links[self.phase][link], self.phase)
        return step_bytes(self.lookups, sources, self.phase, <uint8_t*>out)

    cdef int finish_on_rim(self, uint32_t number) except -1 nogil:
        """Take from the scratch layers the part of a tile's step that is on the grid."""
        cdef int other = 1 - self.phase
        cdef Tile* tile = self.tile(number)
        cdef Layer* out = &tile.layers[self.first_layer(other)]
        cdef Layer before[MAX_STATE_BITS]
        memcpy(before, out, sizeof(Layer) if self.lookups is None else TILE_BYTES)
        cdef unsigned readers = self.confine(tile, other, self.scratch, out)
        if readers:
            self.wake_readers(number, other, readers)
            self.move_ghosts(number, other, before)
        return 0

    cdef inline unsigned confine(
        self, const Tile* tile, int phase, const Layer* cells, Layer* out
    ) noexcept nogil:
        cdef uint32_t columns = lines_within(self.edges.across, start_of(tile, 0, phase))
        cdef uint32_t rows = lines_within(self.edges.down, start_of(tile, 1, phase))
        if self.lookups is not None:
            return confine_bytes(<const uint8_t*>cells, columns, rows, 1 - phase, <uint8_t*>out)
        return self.kernels.confine(cells, self.layers, columns, rows, 1 - phase, out)

    cdef int move_ghosts(self, uint32_t number, int phase, Layer* before) except -1 nogil:
        """Flip the ghosts of a tile's cells on the rim that differ from what they were before."""
        cdef Flip flips[MAX_FLIPS]  # All are found first, since a flip may move the tiles.
        cdef Tile* tile = self.tile(number)
        cdef Layer* now = &tile.layers[self.first_layer(phase)]
        cdef bint in_bytes = self.lookups is not None
        cdef int index
        for index in range(find_flips(&self.edges, tile, phase, before, now, in_bytes, flips)):
            self.flip(flips[index].x, flips[index].y, phase, flips[index].bits)
        return 0

    cdef int flip(self, int64_t x, int64_t y, int phase, uint8_t bits) except -1 nogil:
        """Change whether a cell is alive, or these bits of its byte, and wake its readers."""
        cdef int64_t[2] place = [(x - phase >> 5) + FAR, (y - phase >> 5) + FAR]
        cdef int column = x - phase & 31, row = y - phase & 31
        cdef uint32_t number = self.obtain(place)
        if self.lookups is None:
            row_of(&self.tile(number).layers[self.first_layer(phase)], row)[0] ^= 1U << column
        else:
            self.bytes_of(number, phase)[row * SIDE + column] ^= bits
        cdef bint beside = column >= 30 if phase else column < 2
        cdef bint beyond = row >= 30 if phase else row < 2
        return self.wake_readers(
            number, phase,
            1 << OWN | beside << BESIDE | beyond << BEYOND | (beside & beyond) << CORNER,
        )

    cdef int wake_readers(self, uint32_t number, int phase, unsigned readers) except -1 nogil:
        """Queue those that read a tile's cells of this phase."""
        cdef Tile* near[LINKS]
        self.gather(self.tile(number), 1 - phase, near)
        return self.wake(near, 1 - phase, readers)

    cdef Layer* without_ghosts(self, Tile* tile, int phase) noexcept nogil:
        """A tile's layers. Those of a tile on the rim are a copy, in the scratch layers."""
        cdef Layer* layers = &tile.layers[self.first_layer(phase)]
        if not tile.on_rim:
            return layers
        memset(self.scratch, 0, self.layers * sizeof(Layer))
        self.confine(tile, phase, layers, self.scratch)
        return self.scratch

    cdef void count_awake(self) noexcept nogil:
        """Every tile that a step has changed is awake after it."""
        cdef uint32_t index
        for index in range(self.lengths[self.phase]):
            self.count(self.tile(self.queues[self.phase][index]), self.phase)

    cdef inline void count(self, Tile* tile, int phase) noexcept nogil:
        cdef const Layer* layers = self.without_ghosts(tile, phase)
        cdef int cells = (
            self.kernels.count(layers, self.layers) if self.lookups is None
            else count_bytes(<const uint8_t*>layers)
        )
        self.populations[phase] += cells - tile.population[phase]
        tile.population[phase] = cells

    cdef inline void gather(self, Tile* tile, int phase, Tile** near) noexcept nogil:
        cdef int link
        near[OWN] = tile
        for link in range(BESIDE, LINKS):
            near[link] = self.tile(tile.links[phase][link])

    cdef inline int wake(self, Tile** near, int phase, unsigned readers) except -1 nogil:
        """Queue for the other phase those of a tile's links whose bits are set."""
        cdef uint32_t number
        if readers & ~near[OWN].linked[phase]:
            number = near[OWN].links[phase][OWN]
            self.add_neighbours(number, phase, readers)
            self.gather(self.tile(number), phase, near)
        cdef uint32_t* queue = self.queues[1 - phase]
        cdef uint32_t length = self.lengths[1 - phase], wanted, queued
        cdef int link
        for link in range(LINKS):
            # A branch here would be hard to predict, so the number is written in any case.
            wanted, queued = readers >> link & 1, near[link].queued[1 - phase]
            queue[length] = near[OWN].links[phase][link]
            length += wanted & ~queued
            near[link].queued[1 - phase] = wanted | queued
        self.lengths[1 - phase] = length
        return 0

    cdef int add_neighbours(self, uint32_t number, int phase, unsigned readers) except -1 nogil:
        cdef int64_t place[2]
        cdef int link
        for link in range(LINKS):
            if (readers & ~self.tile(number).linked[phase]) >> link & 1:
                neighbour(self.tile(number), phase, link, place)
                self.obtain(place)
        return 0

    cdef int64_t obtain(self, const int64_t* place) except -1 nogil:
        """The number of the tile at this place, which is made if it is missing."""
        cdef uint32_t number = find(&self.table, place, PLACE_WORDS, hash_key(place, PLACE_WORDS))
        if not number:
            if self.table.count == self.table.room:
                self.make_room(larger_room(self.table.room))
            number = intern(&self.table, place)
            self.link(number)
            self.tile(number).on_rim = self.bounded and is_on_rim(&self.edges, self.tile(number))
        return number

    cdef void link(self, uint32_t number) noexcept nogil:
        cdef int64_t place[2]
        cdef uint32_t other
        cdef int phase, link
        for phase in range(2):
            for link in range(LINKS):
                neighbour(self.tile(number), phase, link, place)
                other = find(&self.table, place, PLACE_WORDS, hash_key(place, PLACE_WORDS))
                if other:
                    self.tile(number).links[phase][link] = other
                    self.tile(number).linked[phase] |= 1 << link
                    self.tile(other).links[1 - phase][link] = number
                    self.tile(other).linked[1 - phase] |= 1 << link

    cdef int make_room(self, size_t room) except -1 nogil:
        cdef int phase
        while table_bytes(self.table.stride + 2 * sizeof(uint32_t), room) > self.max_memory:
            room -= (room - self.table.room + 1) // 2
            if room == self.table.room:
                raise MemoryError(f"the tiles need more than max_memory, {self.max_memory:,} bytes")
        resize(&self.table, room)
        for phase in range(2):
            set_capacity(self.queue_buffers[phase], room * sizeof(uint32_t))
            self.queues[phase] = <uint32_t*>self.queue_buffers[phase].data
        return 0

    cdef int sweep(self) except -1 nogil:
        """Drop the tiles that are empty and asleep, such as those in a glider's wake."""
        cdef uint32_t number, kept = 1
        cdef Tile* tile
        cdef int phase, cell_words = self.cell_bytes() // sizeof(uint64_t)
        for number in range(1, self.table.count):
            tile = self.tile(number)
            if tile.queued[0] or tile.queued[1] or not is_blank(tile.layers, cell_words):
                memset(tile.links, 0, sizeof(tile.links))
                tile.linked[0] = tile.linked[1] = 0
                if kept != number:
                    memcpy(self.tile(kept), tile, self.table.stride)
                kept += 1
            else:
                self.populations[0] -= tile.population[0]
                self.populations[1] -= tile.population[1]
            spend(&self.budget, UPKEEP_COST)
        self.table.count = kept
        reindex(&self.table)
        self.lengths[0] = self.lengths[1] = 0
        for number in range(1, kept):
            self.link(number)
            for phase in range(2):
                self.queues[phase][self.lengths[phase]] = number
                self.lengths[phase] += self.tile(number).queued[phase]
            spend(&self.budget, UPKEEP_COST)
        self.sweep_at = kept + kept // 2 + SWEEP_SLACK
        return 0

    cdef int put(self, int64_t x, int64_t y, const uint16_t* leaf) except -1 nogil:
        """Fill a quarter of a tile, in phase 0, with the block at (16x, 16y)."""
        cdef int64_t[2] place = [(x >> 1) + FAR, (y >> 1) + FAR]
        cdef uint32_t number = self.obtain(place), alive
        cdef Layer* layers = self.tile(number).layers
        cdef int row, bit, top = 16 * (y & 1), left = 16 * (x & 1)
        if self.lookups is not None:
            put_bytes(leaf, self.state_bits, <uint8_t*>layers + top * SIDE + left)
            return 0
        for row in range(16):
            alive = leaf[row]
            for bit in range(1, self.state_bits):
                alive &= ~leaf[16 * bit + row]
            row_of(layers, top + row)[0] |= alive << left
            for bit in range(self.layers - 1):
                row_of(layers + 1 + bit, top + row)[0] |= <uint32_t>leaf[16 * bit + row] << left
        return 0

    cdef int export(self, Tile* tile, Builder builder) except -1 nogil:
        """Add the tile's four blocks."""
        cdef Layer* layers = self.without_ghosts(tile, self.phase)
        cdef uint16_t leaf[16 * MAX_STATE_BITS]
        cdef int x, y
        for y in range(2):
            for x in range(2):
                self.take(layers, 16 * x, 16 * y, leaf)
                builder.add(2 * (tile.place[0] - FAR) + x, 2 * (tile.place[1] - FAR) + y, leaf)
        return 0

    cdef inline void take(self, Layer* layers, int left, int top, uint16_t* leaf) noexcept nogil:
        """With two states, the live cells are the state's one bit."""
        cdef int bit, row, first = self.state_bits > 1
        if self.lookups is not None:
            take_bytes(<uint8_t*>layers + top * SIDE + left, self.state_bits, leaf)
            return
        for bit in range(self.state_bits):
            for row in range(16):
                leaf[16 * bit + row] = row_of(layers + first + bit, top + row)[0] >> left

    cdef inline uint8_t* bytes_of(self, uint32_t number, int phase) noexcept nogil:
        return <uint8_t*>&self.tile(number).layers[self.first_layer(phase)]

    cdef inline Tile* tile(self, uint32_t number) noexcept nogil:
        return <Tile*>row_at(&self.table, number)

    cdef inline size_t first_layer(self, int phase) noexcept nogil:
        return phase * self.layers

    cdef inline size_t cell_bytes(self) noexcept nogil:
        """The size of a tile's layers, in both phases."""
        return 2 * self.layers * sizeof(Layer)
