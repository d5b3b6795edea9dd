"""Settles soups, and counts the objects that they leave."""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from fastcore.life._objects.cells cimport add_cell, cells_in, count_of
from fastcore.life._objects.cycles cimport Cycle
from fastcore.life._objects.separation cimport Member, Separator
from fastcore.life._objects.settling cimport (
    GROWS, SETTLED, Limits, Settler, instances_of, instance_count
)
from fastcore.runtime._native.budget cimport Budget, budget_until, spend
from fastcore.runtime._native.buffer cimport Arena, Buffer, append_zeros


cdef enum:
    MAX_SAMPLES = 3
    # A soup is given up beyond these.
    MAX_GENERATIONS = 100_000
    MAX_POPULATION = 50_000
    MAX_WORK = 20_000_000
    NAME_COST = 30_000  # Nanoseconds.

SAMPLES = MAX_SAMPLES


cdef struct Entry:
    int64_t count
    int64_t samples[MAX_SAMPLES]  # The numbers of the first soups that held it.
    int64_t sample_count


@cython.final
cdef class ObjectCounter:
    """One thread's share of a census. After an error it is of no more use."""

    cdef Arena arena
    cdef Budget budget
    cdef object listener
    cdef Settler settler
    cdef Separator separator
    cdef Buffer* entries  # One for each cycle. An object has a cycle for each way that it lay.
    cdef Entry grown, unsettled
    cdef Buffer* soup
    cdef dict names  # Of the cycles that have been counted.

    def __cinit__(self, rule, double deadline):
        self.arena, self.settler = Arena(), Settler(rule)
        self.separator = Separator(rule, self.settler.cycles)
        self.budget = budget_until(deadline)
        self.settler.use_budget(&self.budget)
        self.separator.budget = &self.budget
        self.entries, self.soup = self.arena.buffer(), self.arena.buffer()
        self.names = {}

    def listen(self, listener):
        """Have the work call this several times a second, or nothing if it is None."""
        self.listener = listener
        self.budget.listener = NULL if listener is None else <PyObject*>listener

    def cancel(self):
        """Have the work raise OutOfTime. Any thread may call this."""
        self.budget.deadline = 0

    def add_soups(
        self,
        const uint8_t[:, ::1] soups,
        const int32_t[:, :, ::1] images,
        int64_t first_number,
        size_t cache_bytes,
    ):
        """Count soups, each a row of bits, until the cache is full. Returns how many were counted.

        `images[n]` holds the (x, y) of the cells that a soup's bit n stands for.
        """
        cdef Limits limits = Limits(MAX_GENERATIONS, MAX_POPULATION, MAX_WORK, True, False)
        cdef Py_ssize_t done = 0, image
        cdef size_t bit
        cdef int fate
        with nogil:
            while done < soups.shape[0] and self.cache_size() < cache_bytes:
                self.soup.size = 0
                for image in range(images.shape[1]):
                    for bit in range(<size_t>images.shape[0]):
                        if soups[done, bit // 8] << bit % 8 & 128:
                            add_cell(self.soup, images[bit, image, 0], images[bit, image, 1])
                fate = self.settler.settle(cells_in(self.soup), count_of(self.soup), limits)
                if fate == SETTLED:
                    self.count_objects(first_number + done)
                else:
                    note(&self.grown if fate == GROWS else &self.unsettled, first_number + done)
                done += 1
        return done

    def take_counts(self):
        """Give (name, count, soups' numbers) for all since the last time. Names may repeat."""
        cdef Entry* entries = <Entry*>self.entries.data
        cdef size_t number
        found = [report("zz_GROWS", &self.grown), report("zz_UNSETTLED", &self.unsettled)]
        for number in range(self.entries.size // sizeof(Entry)):
            if entries[number].count:
                if number not in self.names:
                    self.names[number] = self.separator.name(number)
                    spend(&self.budget, NAME_COST)
                found.append(report(self.names[number], &entries[number]))
        return [entry for entry in found if entry[1]]

    def clear_cache(self):
        """Forget the shapes that have been met. Call it right after `take_counts`."""
        self.entries.size = self.separator.objects.size = 0
        self.settler.cycles.clear()
        self.names.clear()

    cdef size_t cache_size(self) noexcept nogil:
        cdef size_t cycles = self.settler.cycles.table.count * (sizeof(Cycle) + sizeof(Entry))
        return cycles + self.settler.cycles.cells.size

    cdef int count_objects(self, int64_t soup) except -1 nogil:
        cdef const Member* objects
        cdef uint32_t count = 0, index
        cdef size_t instance, needed
        for instance in range(instance_count(self.settler)):
            objects = self.separator.objects_of(instances_of(self.settler)[instance].cycle, &count)
            needed = self.settler.cycles.table.count * sizeof(Entry)
            if needed > self.entries.size:
                append_zeros(self.entries, needed - self.entries.size)
            for index in range(count):
                note(<Entry*>self.entries.data + objects[index].cycle, soup)
        return 0


cdef inline void note(Entry* entry, int64_t soup) noexcept nogil:
    cdef int64_t kept = entry.sample_count
    entry.count += 1
    if kept < MAX_SAMPLES and not (kept and entry.samples[kept - 1] == soup):
        entry.samples[kept], entry.sample_count = soup, kept + 1


cdef tuple report(str name, Entry* entry):
    """This leaves the entry empty."""
    found = name, entry.count, [entry.samples[index] for index in range(entry.sample_count)]
    entry.count = entry.sample_count = 0
    return found
