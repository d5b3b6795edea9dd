"""The plane on which one soup after another is run, and edited as it runs.

Its tiles lie on the staggered grid of the plane's tile engine, and sleep in the same way. But they
are half as high and have only two states, and one call of the kernel runs many generations. That
steps soups of B3/S23 1.4 to 1.5 times as fast, and stepping is four fifths of a census.
"""

cimport cython

from fastcore.life._objects.cells cimport (
    BIAS, SCRATCH_ROOM, add_cell, cells_in, count_of, empty_box, empty_table, hull, overlap
)
from fastcore.life._rules.native cimport fill_rule
from fastcore.runtime._native.bits cimport highest_bit, lowest_bit, popcount64
from fastcore.runtime._native.budget cimport spend
from fastcore.runtime._native.buffer cimport reserve
from fastcore.runtime._native.table cimport (
    close_table, find, hash_key, intern, open_table, word_at
)
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef extern from "fastcore/life/_objects/soup_tiles.h" nogil:
    const SoupTileKernels* soup_tile_kernels(int isa)


cdef enum:
    WIDTH_BITS = 5
    HEIGHT_BITS = 4
    ROW_WORDS = TILE_HEIGHT >> 1  # The 64-bit words of a tile's rows.
    ALL_LINKS = (1 << TILE_LINKS) - 1
    ALL_COLUMNS = -1
    SWEEP_SLACK = 1024  # Fewer new tiles than this do not repay a sweep.
    STEPS_AT_ONCE = 1 << 14
    # Nanoseconds.
    STEP_COST = 30
    CELL_COST = 10


@cython.final
cdef class SoupTiles:
    def __cinit__(self, rule):
        self.arena = Arena()
        self.queue_buffers[0], self.queue_buffers[1] = self.arena.buffer(), self.arena.buffer()
        self.swept = self.arena.buffer()
        fill_rule(&self.rule, rule)
        open_table(&self.table, 1, sizeof(SoupTile) - sizeof(Cell), SCRATCH_ROOM)

    def __dealloc__(self):
        close_table(&self.table)

    cdef int start(self, const Cell* cells, size_t count) except -1 nogil:
        """Hold these cells and no others, at generation 0."""
        self.state.generation = self.state.work = 0
        self.kernels = soup_tile_kernels(isa_in_use())
        return self.reload(cells, count)

    cdef int run(self, int64_t generations) except -1 nogil:
        cdef SoupState* state = &self.state
        cdef int64_t until = state.generation + generations, work
        cdef uint32_t stepped, index, number
        cdef unsigned missing
        cdef int phase
        if self.table.count > self.sweep_at and not state.generation & 1:
            # Dropping the empty tiles behind ships settles a 768×768 soup 1.6 times as fast.
            self.list_cells(self.swept, False)
            self.reload(cells_in(self.swept), count_of(self.swept))
        while state.generation < until:
            work = state.work
            stepped = self.kernels.run(&self.rule, state, until, work + STEPS_AT_ONCE)
            phase = ~state.generation & 1
            for index in range(stepped):
                number = state.queues[phase][index]
                missing = state.tiles[number].readers & state.tiles[number].unlinked[phase]
                if missing:
                    self.wake(number, phase, missing)
            spend(self.budget, STEP_COST * (state.work - work + 1))
        return 0

    cdef int list_cells(self, Buffer* cells, bint awake_only) except -1 nogil:
        """Overwrite a list. The tiles that are not awake hold what they did two generations ago."""
        cdef int phase = self.state.generation & 1, row
        cdef uint32_t index, rows, bits
        cdef SoupTile* tile
        cdef Cell corner
        cells.size = 0
        for index in range(tile_count(self, awake_only)):
            tile = tile_at(self, awake_only, index)
            corner, rows = corner_of(tile, phase), occupied_rows(&tile.rows[phase], ALL_COLUMNS)
            while rows:
                row, rows = lowest_bit(rows), rows & rows - 1
                bits = row_of(&tile.rows[phase], row)[0]
                while bits:
                    add_cell(cells, corner.x + lowest_bit(bits), corner.y + row)
                    bits &= bits - 1
            spend(self.budget, 10 * CELL_COST)
        return 0

    cdef int64_t population(self, bint awake_only) noexcept nogil:
        cdef int64_t total = 0
        cdef uint32_t index
        cdef int phase = self.state.generation & 1
        for index in range(tile_count(self, awake_only)):
            total += count_cells(&tile_at(self, awake_only, index).rows[phase])
        return total

    cdef int holds_exactly(self, int64_t count) except -1 nogil:
        """It stops at too many cells, and the next count starts there, to pass few empty tiles.

        That settles two gliders which meet after 4,000 generations 4.5 times as fast.
        """
        cdef uint32_t tiles = tile_count(self, False)
        cdef int phase = self.state.generation & 1
        for _ in range(tiles):
            if self.cursor >= tiles:
                self.cursor = 0
            count -= count_cells(&tile_at(self, False, self.cursor).rows[phase])
            if count < 0:
                return False
            self.cursor += 1
            spend(self.budget, CELL_COST)
        return count == 0

    cdef bint is_alive(self, int32_t x, int32_t y) noexcept nogil:
        cdef int phase = self.state.generation & 1
        x, y = x - phase, y - phase
        cdef SoupTile* tile = &self.state.tiles[number_at(self, place_of(x, y))]
        return row_of(&tile.rows[phase], y & TILE_HEIGHT - 1)[0] >> (x & TILE_WIDTH - 1) & 1

    cdef int put(self, const Cell* cells, size_t count, Cell shift, bint alive) except -1 nogil:
        """Bring cells to life, or kill them."""
        cdef Cell place, last = Cell(0, 0)
        cdef uint32_t number = 0, bit
        cdef uint32_t* row
        cdef int32_t x, y
        cdef size_t index
        for index in range(count):
            x, y = cells[index].x + shift.x, cells[index].y + shift.y
            place = place_of(x, y)
            if place.x != last.x or place.y != last.y:
                last, number = place, self.obtain(place)
                # These cells did not come from the other phase, so both must be worked out.
                self.wake(number, 1, ALL_LINKS)
                self.wake(number, 0, 1)
            row = row_of(&self.state.tiles[number].rows[0], y & TILE_HEIGHT - 1)
            bit = <uint32_t>1 << (x & TILE_WIDTH - 1)
            row[0] = row[0] | bit if alive else row[0] & ~bit
            spend(self.budget, CELL_COST)
        return 0

    cdef int cells_within(self, Box box, Cell* cells, int room) noexcept nogil:
        """List the cells in a box and return their count, or `room` + 1 if there are too many."""
        cdef Box part
        cdef Cell corner
        cdef SoupTile* tile
        cdef uint32_t columns, rows, bits
        cdef int count = 0, x, y, row
        box = overlap(box, self.extent)
        if box.left > box.right or box.top > box.bottom:
            return 0
        for y in range(box.top >> HEIGHT_BITS, (box.bottom >> HEIGHT_BITS) + 1):
            for x in range(box.left >> WIDTH_BITS, (box.right >> WIDTH_BITS) + 1):
                tile = &self.state.tiles[number_at(self, Cell(x + BIAS, y + BIAS))]
                if tile == self.state.tiles:
                    continue
                corner, part = corner_of(tile, 0), overlap(box, box_of(tile))
                columns = span(part.left - corner.x, part.right - corner.x)
                rows = span(part.top - corner.y, part.bottom - corner.y)
                rows &= occupied_rows(&tile.rows[0], columns)
                while rows:
                    row, rows = lowest_bit(rows), rows & rows - 1
                    bits = row_of(&tile.rows[0], row)[0] & columns
                    while bits:
                        if count == room:
                            return room + 1
                        cells[count] = Cell(corner.x + lowest_bit(bits), corner.y + row)
                        count += 1
                        bits &= bits - 1
        return count

    cdef int few_cells(self, uint32_t index, int most, Box* box) noexcept nogil:
        """The count of a queued tile's cells, and the box around them. It is 0 if over `most`."""
        cdef SoupTile* tile = tile_at(self, True, index)
        cdef uint32_t columns = 0
        cdef int row, count = count_cells(&tile.rows[0])
        if not 0 < count <= most:
            return 0
        for row in range(TILE_HEIGHT):
            columns |= row_of(&tile.rows[0], row)[0]
        cdef uint32_t rows = occupied_rows(&tile.rows[0], columns)
        cdef Cell corner = corner_of(tile, 0)
        box.left, box.right = corner.x + lowest_bit(columns), corner.x + highest_bit(columns)
        box.top, box.bottom = corner.y + lowest_bit(rows), corner.y + highest_bit(rows)
        return count

    cdef int reload(self, const Cell* cells, size_t count) except -1 nogil:
        empty_table(&self.table)
        self.follow_table()
        self.state.tiles[0].queued[0] = self.state.tiles[0].queued[1] = 1
        self.state.lengths[0] = self.state.lengths[1] = 0
        self.extent = empty_box()
        self.put(cells, count, Cell(0, 0), True)
        self.sweep_at = 2 * self.table.count + SWEEP_SLACK
        return 0

    cdef int wake(self, uint32_t number, int phase, unsigned readers) except -1 nogil:
        """Queue for the other phase those of a tile's links whose bits are set."""
        cdef SoupState* state = &self.state
        cdef uint32_t other
        cdef int link
        for link in range(TILE_LINKS):
            if readers >> link & 1:
                other = state.tiles[number].links[phase][link]
                if not other:
                    other = self.obtain(neighbour(&state.tiles[number], phase, link))
                if not state.tiles[other].queued[1 - phase]:
                    state.tiles[other].queued[1 - phase] = 1
                    state.queues[1 - phase][state.lengths[1 - phase]] = other
                    state.lengths[1 - phase] += 1
        return 0

    cdef int64_t obtain(self, Cell place) except -1 nogil:
        """The number of the tile at this place, which is made and linked if it is missing."""
        cdef uint32_t count = self.table.count, room = self.table.room, other
        cdef uint32_t number = intern(&self.table, &place)
        cdef int phase, link
        if number < count:
            return number
        if self.table.room != room:
            self.follow_table()
        cdef SoupTile* tiles = self.state.tiles
        self.extent = hull(self.extent, box_of(&tiles[number]))
        for phase in range(2):
            tiles[number].links[phase][0] = number
            for link in range(1, TILE_LINKS):
                other = number_at(self, neighbour(&tiles[number], phase, link))
                if other:
                    tiles[number].links[phase][link] = other
                    tiles[other].links[1 - phase][link] = number
                    tiles[other].unlinked[1 - phase] &= ~(1 << link)
                else:
                    tiles[number].unlinked[phase] |= 1 << link
        return number

    cdef int follow_table(self) except -1 nogil:
        """The table may have moved, and grown."""
        cdef int phase
        self.state.tiles = <SoupTile*>self.table.rows
        for phase in range(2):
            self.state.queues[phase] = <uint32_t*>reserve(
                self.queue_buffers[phase], self.table.room, sizeof(uint32_t)
            )
        return 0


cdef inline uint32_t tile_count(SoupTiles soup, bint awake_only) noexcept nogil:
    return soup.state.lengths[soup.state.generation & 1] if awake_only else soup.table.count - 1


cdef inline SoupTile* tile_at(SoupTiles soup, bint awake_only, uint32_t index) noexcept nogil:
    cdef uint32_t* queue = soup.state.queues[soup.state.generation & 1]
    return &soup.state.tiles[queue[index] if awake_only else index + 1]


cdef inline uint32_t number_at(SoupTiles soup, Cell place) noexcept nogil:
    return find(&soup.table, &place, 1, hash_key(&place, 1))


cdef inline Cell place_of(int32_t x, int32_t y) noexcept nogil:
    return Cell((x >> WIDTH_BITS) + BIAS, (y >> HEIGHT_BITS) + BIAS)


cdef inline Cell corner_of(const SoupTile* tile, int phase) noexcept nogil:
    return Cell(
        (tile.place[0] - BIAS) * TILE_WIDTH + phase, (tile.place[1] - BIAS) * TILE_HEIGHT + phase
    )


cdef inline Box box_of(const SoupTile* tile) noexcept nogil:
    cdef Cell corner = corner_of(tile, 0)
    return Box(corner.x, corner.y, corner.x + TILE_WIDTH - 1, corner.y + TILE_HEIGHT - 1)


cdef inline Cell neighbour(const SoupTile* tile, int phase, int link) noexcept nogil:
    cdef int direction = -1 if phase else 1
    return Cell(tile.place[0] + direction * (link & 1), tile.place[1] + direction * (link >> 1))


cdef inline uint32_t* row_of(Rows* rows, int row) noexcept nogil:
    return (rows.odd if row & 1 else rows.even) + (row >> 1)


cdef inline uint32_t span(int first, int last) noexcept nogil:
    """A mask of the bits from one to another."""
    return (2ULL << last) - (1ULL << first)


cdef inline uint32_t occupied_rows(const Rows* rows, uint32_t columns) noexcept nogil:
    """A bit for each row with a cell in these columns. It takes no branch, unlike a search."""
    cdef uint32_t found = 0, even, odd
    cdef int pair
    for pair in range(TILE_HEIGHT // 2):
        even, odd = rows.even[pair] & columns != 0, rows.odd[pair] & columns != 0
        found |= (even | odd << 1) << 2 * pair
    return found


cdef inline int count_cells(const Rows* rows) noexcept nogil:
    cdef int total = 0, index
    for index in range(ROW_WORDS):
        total += popcount64(word_at(rows, index))
    return total
