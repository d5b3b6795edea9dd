"""Settles one pattern at a time, and keeps the shapes and names that it meets for the next."""

cimport cython
from cpython.ref cimport PyObject
from cpython.time cimport perf_counter
from libc.stdint cimport INT64_MAX, int64_t, uint32_t

from fastcore.life._lists.cell_list cimport CellList, as_cells, from_unsorted
from fastcore.life._objects.cells cimport Cell
from fastcore.life._objects.cycles cimport Cycle, Instance, cells_at, cycle_at, instance_of
from fastcore.life._objects.separation cimport Member, Separator
from fastcore.life._objects.settling cimport SETTLED, Limits, Settler, instance_count, instances_of
from fastcore.runtime._native.budget cimport Budget, budget_until, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Block


cdef enum:
    MAX_KEPT_BYTES = 4 << 20
    NAME_COST = 30_000  # Nanoseconds.
    OBJECT_COST = 100
    FIRST_LISTEN_MILLISECONDS = 4

cdef list spares = []  # A call takes one out, so that no two threads share it.


def settle(
    CellList cells not None,
    rule,
    int64_t max_generations,
    int64_t max_population,
    bint exact,
    double seconds,
    listener,
):
    """The lifespan or None, the objects' counts, and the furthest generation that was run.

    With `exact`, no generation may pass `max_population`. `listener` is called now and then with
    the generation that is being run.
    """
    cdef Survey survey = survey_for(rule)
    cdef Settler settler = survey.settler
    cdef double now = perf_counter()

    def listen():
        listener(settler.tiles.state.generation)

    survey.budget = budget_until(now + seconds)
    survey.budget.listener = <PyObject*>listen
    survey.budget.signals_due = now + 0.001 * FIRST_LISTEN_MILLISECONDS
    # The proof that a pattern has settled comes some time after it has.
    cdef int64_t horizon = max_generations + min(max_generations, 1 << 15) + 1024
    cdef Limits limits = Limits(horizon, max_population, INT64_MAX, False, exact)
    cdef int64_t lifespan = -1, furthest
    with nogil:
        if settler.settle(as_cells(cells), cells.count, limits) == SETTLED:
            furthest = settler.tiles.state.generation
            lifespan = settler.lifespan(as_cells(cells), cells.count, max_generations)
        else:
            furthest = settler.tiles.state.generation
    settled = 0 <= lifespan <= max_generations
    counts = survey.counts() if settled else {}
    survey.put_back()
    return lifespan if settled else None, counts, furthest


def settled_objects(CellList cells not None, rule, int64_t generations):
    """The (cells, apgcode, period, displacement) of each object if the lifespan is 0, or None.

    A proof is sought for so many generations, and then for as long as ships may yet meet something.
    """
    cdef Survey survey = survey_for(rule)
    cdef Limits limits = Limits(generations, 16 * cells.count + 4096, INT64_MAX, False, False)
    cdef bint settled
    survey.budget = start_budget()
    with nogil:
        settled = (
            survey.settler.settle(as_cells(cells), cells.count, limits) == SETTLED
            or survey.settler.outlast_meetings()
        ) and survey.settler.lifespan(as_cells(cells), cells.count, 0) == 0
    objects = survey.objects(cells.frame.x, cells.frame.y) if settled else None
    survey.put_back()
    return objects


cdef Survey survey_for(rule):
    cdef Survey survey
    try:
        survey = spares.pop()
    except IndexError:
        return Survey(rule)
    return survey if survey.rule is rule or survey.rule == rule else Survey(rule)


@cython.final
cdef class Survey:
    """After an error it is of no more use, and is not put back."""

    cdef object rule
    cdef Budget budget
    cdef Settler settler
    cdef Separator separator
    cdef dict names

    def __cinit__(self, rule):
        self.rule, self.settler, self.names = rule, Settler(rule), {}
        self.separator = Separator(rule, self.settler.cycles)
        self.settler.use_budget(&self.budget)
        self.separator.budget = &self.budget

    cdef int put_back(self) except -1:
        cdef Settler settler = self.settler
        cdef size_t held = settler.cycles.table.room * sizeof(Cycle)
        for arena in (
            settler.arena, settler.tiles.arena, settler.cycles.arena, settler.cycles.tiles.arena,
            self.separator.arena,
        ):
            held += capacity_of(arena)
        held += settler.tiles.table.room * settler.tiles.table.stride
        held += self.separator.sites.room * self.separator.sites.stride
        held += settler.envelope.squares.room * settler.envelope.squares.stride
        if held <= MAX_KEPT_BYTES:
            spares.append(self)
        return 0

    cdef str name(self, uint32_t cycle):
        spend(&self.budget, OBJECT_COST)
        if (name := self.names.get(cycle)) is None:
            name = self.names[cycle] = self.separator.name(cycle)
            spend(&self.budget, NAME_COST)
        return name

    cdef dict counts(self):
        cdef const Member* members
        cdef uint32_t count = 0, index
        cdef size_t cluster
        counts = {}
        for cluster in range(instance_count(self.settler)):
            members = self.separator.objects_of(instances_of(self.settler)[cluster].cycle, &count)
            for index in range(count):
                name = self.name(members[index].cycle)
                counts[name] = counts.get(name, 0) + 1
        return counts

    cdef list objects(self, int64_t x, int64_t y):
        """As they stood at generation 0, when the run's (0, 0) was at (x, y)."""
        cdef const Member* members
        cdef const Cell* cells
        cdef Instance whole, own
        cdef Cycle* cycle
        cdef Cell corner, shift = Cell(0, 0)
        cdef uint32_t count = 0, index
        cdef size_t cluster, population = 0
        found = []
        for cluster in range(instance_count(self.settler)):
            whole = instances_of(self.settler)[cluster]
            members = self.separator.objects_of(whole.cycle, &count)
            for index in range(count):
                corner = members[index].corner
                corner = Cell(whole.corner.x + corner.x, whole.corner.y + corner.y)
                own = instance_of(self.settler.cycles, members[index].cycle, corner, whole.since)
                cells = cells_at(self.settler.cycles, &own, 0, &population, &shift)
                cycle = cycle_at(self.settler.cycles, own.cycle)
                found.append((
                    from_unsorted(cells, population, x + shift.x, y + shift.y),
                    self.name(own.cycle),
                    own.period,
                    (cycle.shift.x, cycle.shift.y),
                ))
        return found


cdef size_t capacity_of(Arena arena) noexcept:
    cdef size_t total = 0
    cdef Block* block = arena.blocks
    while block:
        total, block = total + block.buffer.capacity, block.next
    return total
