"""A grid as the search sees it: slots, where they cross, and the words of each."""

cimport numpy as cnp
from libc.stdlib cimport free, malloc

cnp.import_array()

MAX_SIDE = MAX_LENGTH


cdef class Layout:
    """`spans` holds each slot's cell numbers, and `given` each cell's letter or -1."""

    def __cinit__(self, list spans, list tables, list given, int letters, bint allow_repeats):
        self.slots, self.letters, self.allow_repeats = len(spans), letters, allow_repeats
        self.tables = tables
        self.shapes = <Shape*>malloc((self.slots + 1) * sizeof(Shape))
        self.cells = <Cell*>malloc((2 * len(given) + 1) * sizeof(Cell))
        if self.shapes == NULL or self.cells == NULL:
            raise MemoryError()

        cdef Cell* cell = self.cells
        cdef int slot, position, first_slot, first_position
        cdef dict first_seen = {}
        for slot in range(self.slots):
            self.shapes[slot] = Shape(len(spans[slot]), cell, borrow(tables[slot]))
            for position, number in enumerate(spans[slot]):
                cell[0] = Cell(given[number], NONE, 0)
                if number in first_seen:
                    first_slot, first_position = first_seen[number]
                    cell[0] = Cell(NONE, first_slot, first_position)
                    self.shapes[first_slot].cells[first_position] = Cell(NONE, slot, position)
                elif cell.given == NONE:
                    first_seen[number] = slot, position
                cell += 1

    def __dealloc__(self):
        free(self.shapes)
        free(self.cells)


cdef Table borrow(table) except *:
    return Table(
        len(table.scores),
        <const uint16_t*>cnp.PyArray_DATA(table.rows),
        <const int64_t*>cnp.PyArray_DATA(table.scores),
        <const uint32_t*>cnp.PyArray_DATA(table.everything),
        <const uint32_t*>cnp.PyArray_DATA(table.postings),
        <const uint32_t*>cnp.PyArray_DATA(table.starts),
        <const float*>cnp.PyArray_DATA(table.frequencies),
    )
