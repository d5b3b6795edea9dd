"""Separates ash into clusters, and a periodic cluster into objects.

An envelope is all the cells that were alive at some time in a span of generations. Two cells that
are three or more apart share no neighbour. So an envelope falls into clusters, each of which
evolved as if it were alone.

Cells that touch, in one generation or the next, form an island. So every live cell comes from its
own island alone, and islands can only act on each other by stopping a birth. Most do not, and are
objects as they stand. `grouping.py` deals with the others.
"""

cimport cython
from libc.stdint cimport int32_t

from fastcore.life._objects.cells cimport (
    BIAS, SCRATCH_ROOM, add_cell, cells_in, count_of, empty_table
)
from fastcore.life._objects.cycles cimport Cycle, cycle_at, phase_of
from fastcore.runtime._native.bits cimport lowest_bit
from fastcore.runtime._native.budget cimport spend
from fastcore.runtime._native.buffer cimport append, reserve
from fastcore.runtime._native.table cimport close_table, find, hash_key, intern, open_table

from fastcore.life._objects.apgcodes import apgcode
from fastcore.life._objects.grouping import finest_grouping


# 8×8 cells, with a byte for each row.
cdef struct Square:
    Cell place
    uint64_t ever  # Alive at some time, and not yet taken.
    uint64_t first  # Alive in the first generation.


# Places in a square that are near to the cluster in hand.
cdef struct Reach:
    uint32_t square
    uint64_t cells


cdef struct Site:
    Cell place
    int64_t phase  # Counted from 1, since no key may be all zeros.


# A site that has live cells in its 3×3 neighbourhood.
cdef struct Neighbourhood:
    Site site
    uint32_t config  # Bit `3 * row + column` is set for a live cell,
    uint32_t cells[9]  # and that entry is the cell's number.


cdef enum:
    # Nanoseconds.
    CELL_COST = 20
    SITE_COST = 30


@cython.final
cdef class Envelope:
    def __cinit__(self):
        self.arena = Arena()
        self.frontier = self.arena.buffer()
        open_table(&self.squares, 1, sizeof(Square) - sizeof(Cell), SCRATCH_ROOM)

    def __dealloc__(self):
        close_table(&self.squares)

    cdef int clear(self) except -1 nogil:
        self.emptied = self.frontier.size = 0
        return empty_table(&self.squares)

    cdef int add(self, const Buffer* cells, bint first) except -1 nogil:
        cdef Cell cell, place, last = Cell(0, 0)
        cdef Square* square = NULL
        cdef uint32_t number
        cdef uint64_t bit
        cdef size_t index
        for index in range(count_of(cells)):
            cell = cells_in(cells)[index]
            place = Cell((cell.x >> 3) + BIAS, (cell.y >> 3) + BIAS)
            if place.x != last.x or place.y != last.y:
                last, number = place, intern(&self.squares, &place)
                square = <Square*>self.squares.rows + number
            bit = 1ULL << 8 * (cell.y & 7) + (cell.x & 7)
            square.ever |= bit
            square.first |= bit if first else 0
            spend(self.budget, CELL_COST)
        return 0

    cdef int take_cluster(self, Buffer* cells) except -1 nogil:
        """Remove a cluster, if one is left, and overwrite a list with its first generation."""
        cdef Square* squares = <Square*>self.squares.rows
        cdef Reach reach
        cells.size = 0
        while not squares[self.emptied].ever:
            if self.emptied + 1 == self.squares.count:
                return False
            self.emptied += 1
        self.take(self.emptied, 1ULL << lowest_bit(squares[self.emptied].ever), cells)
        while self.frontier.size:
            self.frontier.size -= sizeof(Reach)
            reach = (<Reach*>(self.frontier.data + self.frontier.size))[0]
            self.take(reach.square, reach.cells, cells)
        return True

    cdef int take(self, uint32_t number, uint64_t wanted, Buffer* cells) except -1 nogil:
        """Take some cells of a square, and all in it that they lead to. Note where else they do."""
        cdef Square* square = <Square*>self.squares.rows + number
        cdef uint64_t taken = 0, found = square.ever & wanted, spilt
        cdef int bit, x, y
        cdef Cell place
        while found != taken:
            taken, found = found, square.ever & reach_down(reach_across(found, 0), 0)
        square.ever ^= taken
        found &= square.first
        while found:
            bit, found = lowest_bit(found), found & found - 1
            x, y = 8 * (square.place.x - BIAS), 8 * (square.place.y - BIAS)
            add_cell(cells, x + (bit & 7), y + (bit >> 3))
        for x in range(-1, 2):
            for y in range(-1, 2):
                spilt = reach_down(reach_across(taken, x), y)
                if spilt and (x or y):
                    place = Cell(square.place.x + x, square.place.y + y)
                    number = find(&self.squares, &place, 1, hash_key(&place, 1))
                    if (<Square*>self.squares.rows)[number].ever & spilt:
                        (<Reach*>append(self.frontier, sizeof(Reach)))[0] = Reach(number, spilt)
        return spend(self.budget, 10 * CELL_COST)


cdef inline uint64_t reach_across(uint64_t cells, int side) noexcept nogil:
    """The places within two columns of the cells: in their square, or the one to either side."""
    cdef uint64_t left = 0x0101010101010101ULL, right = left << 7  # A square's outer columns.
    if side < 0:
        return (cells & left) << 7 | (cells & (left | left << 1)) << 6
    if side > 0:
        return (cells & right) >> 7 | (cells & (right | right >> 1)) >> 6
    cells |= (cells & ~right) << 1 | (cells & ~left) >> 1
    return cells | (cells & ~right) << 1 | (cells & ~left) >> 1


cdef inline uint64_t reach_down(uint64_t cells, int side) noexcept nogil:
    """As `reach_across`, for two rows and for the squares above and below."""
    if side < 0:
        return cells << 56 | cells << 48
    if side > 0:
        return cells >> 56 | cells >> 48
    return cells | cells << 8 | cells << 16 | cells >> 8 | cells >> 16


@cython.final
cdef class Separator:
    def __cinit__(self, rule, Cycles cycles):
        self.arena, self.rule, self.cycles = Arena(), rule, cycles
        self.alive_next = list(rule.table)
        self.objects, self.parents = self.arena.buffer(), self.arena.buffer()
        self.chains, self.listed = self.arena.buffer(), self.arena.buffer()
        open_table(&self.sites, 2, sizeof(Neighbourhood) - sizeof(Site), SCRATCH_ROOM)

    def __dealloc__(self):
        close_table(&self.sites)

    cdef const Member* objects_of(self, uint32_t number, uint32_t* count) except NULL nogil:
        """A cycle's objects. The pointer lapses at the next call."""
        cdef Cycle* cycle = cycle_at(self.cycles, number)
        cdef size_t first = self.objects.size // sizeof(Member)
        if not cycle.object_count:
            self.whole = number
            self.separate()
            cycle = cycle_at(self.cycles, number)
            cycle.first_object = first
            cycle.object_count = self.objects.size // sizeof(Member) - first
        count[0] = cycle.object_count
        return <Member*>self.objects.data + cycle.first_object

    cdef str name(self, uint32_t number):
        cdef Cell shift = cycle_at(self.cycles, number).shift
        return apgcode(self.cycles.phases(number), shift.x or shift.y, self.rule)

    cdef int separate(self) except -1 nogil:
        cdef uint32_t cell
        cdef Member member
        self.find_islands()
        # Keeping most clusters out of Python makes a short census of D8_1 1.3 times as fast.
        if not self.islands_stand_alone():
            with gil:
                return self.group_islands()
        for cell in range(self.chains.size // sizeof(uint32_t)):
            if island_of(self, cell) == cell:
                self.list_island(cell)
                self.listed_object(&member)
                add_object(self, member)
        return 0

    cdef int find_islands(self) except -1 nogil:
        """An island is known by its least cell, which lies in the first phase."""
        cdef Cycle* cycle = cycle_at(self.cycles, self.whole)
        cdef const Cell* cells
        cdef Cell cell
        cdef Neighbourhood* around
        cdef size_t count = 0, index
        cdef uint32_t number = 0, island
        cdef int phase, bit
        empty_table(&self.sites)
        self.parents.size = 0
        for phase in range(cycle.period):
            cells = phase_of(self.cycles, cycle, phase, &count)
            for index in range(count):
                (<uint32_t*>append(self.parents, sizeof(uint32_t)))[0] = number
                for bit in range(9):
                    cell = cells[index]
                    around = around_site(self, cell.x + 1 - bit % 3, cell.y + 1 - bit // 3, phase)
                    around.config |= 1 << bit
                    around.cells[bit] = number
                number += 1
                spend(self.budget, 9 * SITE_COST)
        number = 0
        for phase in range(cycle.period):
            cells = phase_of(self.cycles, cycle, phase, &count)
            for index in range(count):
                cell = cells[index]
                join(self, number, around_site(self, cell.x, cell.y, phase))
                if not phase:  # The first phase follows the last, one shift further on.
                    cell = Cell(cell.x + cycle.shift.x, cell.y + cycle.shift.y)
                join(self, number, around_site(self, cell.x, cell.y, (phase or cycle.period) - 1))
                number += 1
                spend(self.budget, 4 * SITE_COST)

        phase_of(self.cycles, cycle, 0, &count)
        cdef uint32_t* chains = <uint32_t*>reserve(self.chains, count, sizeof(uint32_t))
        self.chains.size = count * sizeof(uint32_t)
        for number in range(count):
            island, chains[number] = island_of(self, number), 0
            chains[number], chains[island] = chains[island], number if number != island else 0
        return 0

    cdef int islands_stand_alone(self) except -1 nogil:
        cdef uint32_t islands[9]
        cdef uint32_t configs[9]
        cdef uint32_t number
        cdef int count, index
        for number in range(1, self.sites.count):
            count = split_by_island(self, number, islands, configs)
            for index in range(count if count > 1 else 0):
                if self.alive_next[configs[index]]:
                    return False
            spend(self.budget, SITE_COST)
        return True

    cdef int group_islands(self) except -1:
        cdef uint32_t islands[9]
        cdef uint32_t configs[9]
        cdef uint32_t number
        cdef int count, index
        contacts = set()
        for number in range(1, self.sites.count):
            count = split_by_island(self, number, islands, configs)
            if count > 1:
                contacts.add(tuple([(islands[index], configs[index]) for index in range(count)]))
            spend(self.budget, 10 * SITE_COST)
        cells = range(self.chains.size // sizeof(uint32_t))
        groups = finest_grouping(
            [cell for cell in cells if island_of(self, cell) == cell],
            sorted(contacts),
            self.rule.table,
            lambda group: self.name(self.object_of_group(group).cycle),
            lambda: spend(self.budget, 1_000_000),
        )
        for group in groups:
            add_object(self, self.object_of_group(group))
        return 0

    cdef int list_island(self, uint32_t island) except -1 nogil:
        cdef size_t count = 0
        cdef const Cell* cells = phase_of(self.cycles, cycle_at(self.cycles, self.whole), 0, &count)
        while True:
            add_cell(self.listed, cells[island].x, cells[island].y)
            island = (<uint32_t*>self.chains.data)[island]
            if not island:
                return 0

    cdef int listed_object(self, Member* member) except -1 nogil:
        """Find the object of the cells that are listed. The list is then emptied."""
        cdef size_t count = count_of(self.listed)
        cdef int period = cycle_at(self.cycles, self.whole).period
        self.listed.size = 0
        member.cycle = self.cycles.find(cells_in(self.listed), count, period, &member.corner)
        return 0

    cdef Member object_of_group(self, islands) except *:
        cdef Member member
        for island in islands:
            self.list_island(island)
        self.listed_object(&member)
        return member


cdef inline int add_object(Separator separator, Member member) except -1 nogil:
    (<Member*>append(separator.objects, sizeof(Member)))[0] = member
    return 0


cdef inline Neighbourhood* around_site(
    Separator separator, int32_t x, int32_t y, int phase
) except NULL nogil:
    cdef Site site = Site(Cell(x, y), phase + 1)
    cdef uint32_t number = intern(&separator.sites, &site)
    return <Neighbourhood*>separator.sites.rows + number


cdef inline uint32_t island_of(Separator separator, uint32_t cell) noexcept nogil:
    cdef uint32_t* parents = <uint32_t*>separator.parents.data
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell


cdef void join(Separator separator, uint32_t cell, const Neighbourhood* around) noexcept nogil:
    """Put all the cells of a configuration in one island with `cell`."""
    cdef uint32_t config = around.config, ours, theirs
    while config:
        ours = island_of(separator, cell)
        theirs = island_of(separator, around.cells[lowest_bit(config)])
        (<uint32_t*>separator.parents.data)[max(ours, theirs)] = min(ours, theirs)
        config &= config - 1


cdef int split_by_island(
    Separator separator, uint32_t number, uint32_t* islands, uint32_t* configs
) noexcept nogil:
    """List the islands around a site, each with its cells there. Returns their count."""
    cdef Neighbourhood* around = <Neighbourhood*>separator.sites.rows + number
    cdef uint32_t config = around.config
    cdef int count = 0, index, bit
    while config:
        bit, index = lowest_bit(config), 0
        islands[count], configs[count] = island_of(separator, around.cells[bit]), 0
        while islands[index] != islands[count]:
            index += 1
        configs[index] |= 1 << bit
        count += index == count
        config &= config - 1
    return count
