"""Runs a pattern until it is proved to hold only periodic clusters that never meet.

A run goes in intervals of 16 generations. A small ship with nothing near it is removed from the
tiles, and costs no steps until something comes near it again, which makes a census of B3/S23 1.45
times as fast. When the tiles sleep, or their activity repeats, `has_settled` tries a proof. Guesses
decide only when that happens, and when to give up.
"""

cimport cython
from libc.stdint cimport int32_t, uint32_t

from fastcore.life._objects.cells cimport box_around, cells_in, count_of, widened
from fastcore.life._objects.cycles cimport (
    MAX_PERIOD, instance_of, cells_at, last_meeting, may_meet, moves, swept_box
)
from fastcore.life._objects.soup_tiles cimport is_asleep
from fastcore.runtime._native.budget cimport spend
from fastcore.runtime._native.buffer cimport append


cdef enum:
    INTERVAL = 16
    # Nothing outruns light, so a cell that is further than this from a ship's path cannot share a
    # neighbour with the ship during one interval.
    CLEARANCE = INTERVAL + 1
    INTERVALS_BETWEEN_REMOVALS = 4
    MAX_SHIP_CELLS = 20
    MAX_SHIP_PERIOD = 16
    MAX_REMOVED = 1024  # Each is looked at in every interval.
    SPARE_INTERVALS = 2  # Activity must repeat for a cycle and so many more, to be worth a proof.
    FIRST_DOUBLING = 1 << 10  # From this generation on, the cells are counted at each doubling.
    FIRST_BLIND_TRY = 1 << 13  # From this one on a proof is tried too, whatever the activity.
    PUFFER_SLOWNESS = 16  # Generations a cell. Life's common puffer, the switch engine, takes 12.
    FIRST_COUNT = 256  # Tiles. Fewer cannot hold many cells.
    SURE_PERIOD = 256  # `outlast_meetings` misses no shorter one.
    LAST_MEETING = 1 << 20  # It waits no longer.
    PAIR_COST = 5  # Nanoseconds.


@cython.final
cdef class Settler:
    def __cinit__(self, rule):
        self.arena = Arena()
        self.tiles, self.envelope, self.cycles = SoupTiles(rule), Envelope(), Cycles(rule)
        self.instances, self.activity = self.arena.buffer(), self.arena.buffer()
        self.listed = self.arena.buffer()

    cdef void use_budget(self, Budget* budget) noexcept:
        self.budget = self.tiles.budget = self.envelope.budget = self.cycles.tiles.budget = budget

    cdef int settle(self, const Cell* cells, size_t count, Limits limits) except -1 nogil:
        """Returns a `Fate`."""
        cdef int64_t* now = &self.tiles.state.generation
        cdef int64_t doubling = FIRST_DOUBLING, earlier = count, latest = count
        cdef int sightings = 0, window
        self.tiles.start(cells, count)
        self.limits, self.count_at, self.failures, self.next_try = limits, FIRST_COUNT, 0, 0
        self.instances.size = self.activity.size = 0
        while now[0] < limits.generations and self.tiles.state.work < limits.work:
            if self.run_interval():
                return SETTLED
            if self.is_too_large():
                return GROWS
            if now[0] >= doubling:
                doubling *= 2
                earlier, latest = latest, max(latest, self.population())
                if now[0] >= FIRST_BLIND_TRY:
                    window = min(now[0] // 32, MAX_PERIOD)
                    if self.has_settled(window):
                        return SETTLED
                    sightings = sightings + 1 if limits.puffers and self.has_puffer(window) else 0
                    if sightings == 2:
                        return GROWS
        if self.has_settled(INTERVAL) or self.has_settled(min(now[0] // 8, MAX_PERIOD)):
            return SETTLED
        # `earlier` is the most cells at any doubling in the first half of the run.
        return GROWS if self.population() > earlier + earlier // 4 + MAX_SHIP_CELLS else UNSETTLED

    cdef int outlast_meetings(self) except -1 nogil:
        """After a run that has not settled, go on while only ships' near misses may be the cause.

        Returns whether it then has.
        """
        cdef int64_t* now = &self.tiles.state.generation
        cdef int64_t until
        while not self.is_too_large():
            self.parting = 0
            if self.has_settled(INTERVAL) or self.has_settled(SURE_PERIOD):
                return True
            if not 0 < self.parting < LAST_MEETING:
                break
            until = <int64_t>self.parting + INTERVAL
            while now[0] < until:
                if self.run_interval():
                    return True
                if self.is_too_large():
                    return False
        return False

    cdef int64_t lifespan(self, const Cell* cells, size_t count, int64_t most) except -1 nogil:
        """Run the cells that have just settled once more, to see from when they are the ash.

        It gives some larger number as soon as that is over `most`, or an exact limit is passed.
        """
        cdef Instance* instances = instances_of(self)
        cdef int64_t end = self.tiles.state.generation, lifespan = 0, generation, population
        cdef size_t total = instance_count(self), suspect = 0, found
        cdef int64_t present
        self.tiles.start(cells, count)
        for generation in range(end):
            if self.limits.exact and self.tiles.population(False) > self.limits.population:
                return most + 1
            if lifespan > most or is_asleep(self.tiles):  # Asleep, it is what it will always be.
                break
            population = found = 0
            # The instance that was last missing is likely to be missing still, so it is tried
            # first. That settles a methuselah 1.4 to 1.6 times as fast.
            while found < total:
                present = cells_present(self, &instances[suspect])
                if not present:
                    break
                population, found, suspect = population + present, found + 1, (suspect + 1) % total
            if found < total or not self.tiles.holds_exactly(population):
                lifespan = generation + 1
            self.tiles.run(1)
        return lifespan

    cdef int run_interval(self) except -1 nogil:
        """Run an interval, and then remove ships or try a proof. Returns whether it held."""
        self.restore_ships()
        self.tiles.run(INTERVAL)
        (<int32_t*>append(self.activity, sizeof(int32_t)))[0] = self.tiles.population(True)
        cdef int64_t now = self.tiles.state.generation
        cdef int64_t window = self.window_to_try() if now >= self.next_try else 0
        if window:
            # A period may be longer than that of its activity, so failures widen the window.
            if self.has_settled(max(window, min(window << self.failures, now // 8, MAX_PERIOD))):
                return True
            self.failures = min(self.failures + 1, 24)
            self.next_try = self.tiles.state.generation + min(INTERVAL << self.failures, now // 4)
        elif now % (INTERVAL * INTERVALS_BETWEEN_REMOVALS) == 0:
            self.remove_ships()
        return False

    cdef int window_to_try(self) noexcept nogil:
        """The generations after which the activity repeats, or 0."""
        cdef int32_t* activity = <int32_t*>self.activity.data
        cdef int64_t count = self.activity.size // sizeof(int32_t), lag, same
        if is_asleep(self.tiles):
            return INTERVAL
        for lag in range(1, min((count - SPARE_INTERVALS) // 2, MAX_PERIOD // INTERVAL) + 1):
            same = 0
            while activity[count - 1 - same] == activity[count - 1 - same - lag]:
                same += 1
                if same == lag + SPARE_INTERVALS:
                    return lag * INTERVAL
        return 0

    cdef int has_settled(self, int window) except -1 nogil:
        """Try to prove it, by running on for `window` generations, in whole intervals.

        The clusters of that span's envelope did not meet in it. If each comes back within the span,
        then those that stay in place never will, and only the paths of ships need a look.
        """
        cdef int64_t since = self.tiles.state.generation
        cdef size_t removed = instance_count(self)
        cdef uint32_t cycle = 1
        cdef Cell corner = Cell(0, 0)
        window = (window + INTERVAL - 1) // INTERVAL * INTERVAL
        if not self.record_envelope(window):
            self.listed.size = 0
            return False
        while cycle and self.envelope.take_cluster(self.listed):
            cycle = self.cycles.find(cells_in(self.listed), count_of(self.listed), window, &corner)
            add_instance(self, instance_of(self.cycles, cycle, corner, since))
        if cycle and self.none_meet(removed, since + window, window):
            return True
        self.instances.size = removed * sizeof(Instance)
        return False

    cdef int has_puffer(self, int window) except -1 nogil:
        """After a failed proof, whether a cluster that is not periodic has come far from (0, 0).

        Chaos spreads slowly, so this is a puffer or a replicator, or ships that crash just now.
        Giving up on those makes a census of HighLife 15 times as fast.
        """
        cdef int64_t far = self.tiles.state.generation // PUFFER_SLOWNESS
        cdef Buffer* cells = self.listed
        cdef Cell corner
        cdef Box box
        while cells.size:  # The proof left the cluster at which it failed.
            box = box_around(cells_in(cells), count_of(cells))
            if max(-box.left, -box.top, box.right, box.bottom) > far:
                if not self.cycles.find(cells_in(cells), count_of(cells), window, &corner):
                    return True
            self.envelope.take_cluster(cells)
        return False

    cdef int record_envelope(self, int window) except -1 nogil:
        """Returns False if a ship was restored in that time, or the pattern grew too large."""
        cdef int age
        self.envelope.clear()
        for age in range(window):
            if age % INTERVAL == 0 and (self.restore_ships() or self.is_too_large()):
                return False
            # Sleeping tiles add nothing new. Skipping them makes a census 1.2 to 1.3 times as fast.
            if age < 2 or not is_asleep(self.tiles):
                self.tiles.list_cells(self.listed, age >= 2)
                self.envelope.add(self.listed, age == 0)
            self.tiles.run(1)
        return True

    cdef int none_meet(self, size_t removed, int64_t generation, int window) except -1 nogil:
        """Whether the instances, which have kept apart for `window` generations, always will."""
        cdef Instance* instances = instances_of(self)
        cdef size_t count = instance_count(self), ship, other
        for ship in range(count):
            if not moves(&instances[ship]):
                continue
            for other in range(removed, count):  # Removed ships are known to miss each other.
                if other != ship and not in_convoy(&instances[ship], &instances[other], window):
                    if may_meet(&instances[ship], &instances[other], generation):
                        self.parting = last_meeting(&instances[ship], &instances[other], generation)
                        return False
            spend(self.budget, PAIR_COST * count)
        return True

    cdef int remove_ships(self) except -1 nogil:
        cdef uint32_t index
        cdef Box seed
        cdef int count
        for index in range(self.tiles.state.lengths[0]):
            count = self.tiles.few_cells(index, MAX_SHIP_CELLS, &seed)
            if count and is_compact(seed, count) and instance_count(self) < MAX_REMOVED:
                self.remove_ship(seed)
            spend(self.budget, 100)
        return 0

    cdef int remove_ship(self, Box seed) except -1 nogil:
        """Remove the cells in and around a box, if they are one ship that has room to fly."""
        cdef Cell cells[MAX_SHIP_CELLS]
        cdef Cell around[MAX_SHIP_CELLS]
        cdef Cell corner = Cell(0, 0)
        cdef int64_t now = self.tiles.state.generation
        cdef size_t index
        cdef int count = self.tiles.cells_within(widened(seed, CLEARANCE), cells, MAX_SHIP_CELLS)
        if count > MAX_SHIP_CELLS or not is_compact(box_around(cells, count), count):
            return False
        cdef uint32_t cycle = self.cycles.find(cells, count, MAX_SHIP_PERIOD, &corner)
        cdef Instance ship = instance_of(self.cycles, cycle, corner, now)
        if not cycle or not moves(&ship):
            return False
        if self.tiles.cells_within(room_for(&ship, now), around, count) > count:
            return False
        for index in range(instance_count(self)):
            if may_meet(&ship, &instances_of(self)[index], now):
                return False
        add_instance(self, ship)
        self.tiles.put(cells, count, Cell(0, 0), False)
        return True

    cdef int restore_ships(self) except -1 nogil:
        """Put back each ship that might be met in the next interval. Returns whether any was."""
        cdef Instance* ships = instances_of(self)
        cdef int64_t now = self.tiles.state.generation
        cdef size_t index, count = 0, kept = 0, removed = instance_count(self)
        cdef const Cell* cells
        cdef Cell shift = Cell(0, 0)
        for index in range(removed):
            if self.tiles.cells_within(room_for(&ships[index], now), NULL, 0):
                cells = cells_at(self.cycles, &ships[index], now, &count, &shift)
                self.tiles.put(cells, count, shift, True)
            else:
                if kept != index:
                    ships[kept] = ships[index]
                kept += 1
        self.instances.size = kept * sizeof(Instance)
        spend(self.budget, 2 * PAIR_COST * removed)
        return kept < removed

    cdef bint is_too_large(self) noexcept nogil:
        """The cells are counted only when the tiles have grown in number, or been swept.

        That settles an acorn beside 2,500 blocks 1.3 times as fast.
        """
        cdef int64_t tiles = self.tiles.table.count
        if tiles < self.count_at and not self.limits.exact:
            self.count_at = min(self.count_at, max(tiles + tiles // 8, FIRST_COUNT))
            return False
        if self.population() > self.limits.population:
            return True
        self.count_at = tiles + tiles // 8
        return False

    cdef int64_t population(self) noexcept nogil:
        cdef int64_t total = self.tiles.population(False), now = self.tiles.state.generation
        cdef size_t index, count = 0
        cdef Cell shift
        for index in range(instance_count(self)):
            cells_at(self.cycles, &instances_of(self)[index], now, &count, &shift)
            total += count
        return total


cdef inline int add_instance(Settler settler, Instance instance) except -1 nogil:
    (<Instance*>append(settler.instances, sizeof(Instance)))[0] = instance
    return 0


cdef inline Box room_for(const Instance* ship, int64_t now) noexcept nogil:
    return widened(swept_box(ship, now, now + INTERVAL), CLEARANCE)


cdef inline bint is_compact(Box box, int count) noexcept nogil:
    """Whether so many cells fill their box well enough to be tried as a ship.

    It gains only 7%, but a census needs that to be twice as fast as QuickLife.
    """
    return box.right - box.left + box.bottom - box.top <= count + 2


cdef inline bint in_convoy(const Instance* a, const Instance* b, int window) noexcept nogil:
    """Whether the two together come back within `window`, so that it showed all that they do."""
    cdef int period = a.period
    if a.velocity[0] != b.velocity[0] or a.velocity[1] != b.velocity[1]:
        return False
    while period % b.period and period <= window:
        period += a.period
    return period <= window


cdef int64_t cells_present(Settler settler, const Instance* instance) except -1 nogil:
    """The number of an instance's cells if all are alive in the tiles, and otherwise 0."""
    cdef int64_t now = settler.tiles.state.generation
    cdef size_t count = 0, index
    cdef Cell shift = Cell(0, 0)
    cdef const Cell* cells = cells_at(settler.cycles, instance, now, &count, &shift)
    spend(settler.budget, PAIR_COST * count)
    for index in range(count):
        if not settler.tiles.is_alive(cells[index].x + shift.x, cells[index].y + shift.y):
            return 0
    return count
