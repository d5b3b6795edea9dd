"""Puts a problem's constraints into the form that both searches read: see `constraints.pxd`."""

import numpy as np

cimport numpy as cnp
from libc.math cimport INFINITY

from fastcore.runtime._native.budget cimport Budget, budget_until, spend
from fastcore.runtime._native.buffer cimport Arena
from fastcore.words._filler.model.stems cimport Stems, find_stems, length_of

cnp.import_array()

# The least weight of a possible letter in the word search. Its preferences start near 1e280, so
# that a product of MAX_LENGTH such weights cannot underflow to 0 and pass for a proof.
LEAST_WEIGHT = 1e-5


def small_codes(list letters):
    """A code for each letter, whatever its case. An ASCII letter's is that of its small form."""
    codes = {chr(code): code for code in range(128)}
    return np.array([codes.setdefault(each.lower(), len(codes)) for each in letters], np.uint16)


def stems_of(list letters):
    """The stems of the word with these letters, in lower case, as the searches find them."""
    letters = [letter.lower() for letter in letters]
    if len(letters) < 2:
        return {"".join(letters)}
    alphabet = list(dict.fromkeys([*letters, *"eiy"]))
    numbers = {letter: number for number, letter in enumerate(alphabet)}
    cdef const uint16_t[::1] word = np.array([numbers[each] for each in letters], np.uint16)
    cdef const uint16_t[::1] small = small_codes(alphabet)
    cdef Stems stems
    find_stems(&small[0], &word[0], word.shape[0], &stems)
    spelt, found = dict(zip(small, alphabet)), set()
    for end in stems.ends[:stems.count]:
        kept = "".join(letters[:length_of(end) - 2])
        found.add(kept + spelt[end >> 16 & 0xFFFF] + spelt[end & 0xFFFF])
    return found


cdef class PairRules:
    """Each of `entries` has the `kind`, `rows`, `barred` and `rebus` of an `Entry`.

    `small` is the `small_codes` of the letters.
    """

    def __cinit__(self, list entries, const uint16_t[::1] small, options):
        self.arena, self.borrowed = Arena(), [entries, small]
        cdef Entry* entry = <Entry*>self.arena.zeros(len(entries), sizeof(Entry))
        cdef Rules* rules = &self.rules
        cdef int longest = 0
        rules.entries, rules.count, rules.small = entry, len(entries), &small[0]
        for kind, rows, barred, rebus in entries:
            entry.kind, entry.length = kind, cnp.PyArray_DIM(rows, 1) - 1
            entry.first_link, entry.rows = rules.links, <const uint16_t*>cnp.PyArray_DATA(rows)
            if barred is not None:
                entry.barred = <const uint64_t*>cnp.PyArray_DATA(barred)
            if rebus is not None:
                entry.rebus = <bytes>rebus
            rules.links += entry.length
            longest = max(longest, entry.length)
            entry += 1
        rules.allow_repeats, rules.allow_related = options.allow_repeats, options.allow_related
        if options.max_shared is not None and options.max_shared < longest:
            rules.run = options.max_shared + 1

    def admitted(self, int slot, const uint32_t[::1] words):
        """Those of the words that are neither excluded nor at odds with a given entry."""
        cdef Arena arena = Arena()
        cdef const PlacedWords* placed = new_placed(self, arena)
        kept = np.empty(words.shape[0], np.uint32)
        cdef uint32_t[::1] out = kept
        cdef Py_ssize_t i, count = 0
        cdef Budget budget = budget_until(INFINITY)
        with nogil:
            for i in range(words.shape[0]):
                out[count] = words[i]
                count += rival(placed, slot, words[i]) == NONE
                spend(&budget, 8 * self.rules.entries[slot].length)
        return kept[:count]

    def compatible(self, list words):
        """A word or -1 for each slot, with -1 too for each word that breaks a rule with another."""
        cdef Arena arena = Arena()
        cdef PlacedWords* placed = new_placed(self, arena)
        cdef list kept = list(words)
        chosen = [(slot, word) for slot, word in enumerate(words) if word != NONE]
        for slot, word in chosen:
            enter(placed, slot, word)
        for slot, word in chosen:
            withdraw(placed, slot)
            if rival(placed, slot, word) != NONE:
                kept[slot] = NONE
            enter(placed, slot, word)
        return kept


cdef PlacedWords* new_placed(PairRules pair_rules, Arena arena) except NULL:
    """One that holds the given entries. Its cache lines are its own, so a thread may have it."""
    cdef const Rules* rules = &pair_rules.rules
    cdef PlacedWords* placed = <PlacedWords*>arena.zeros(1, sizeof(PlacedWords))
    cdef int slot
    placed.rules = rules
    placed.links = <Link*>arena.aligned_zeros(rules.links, sizeof(Link))
    placed.openings = <Link**>arena.aligned_zeros(CHAINS, sizeof(Link*))
    if rules.run:
        placed.runs = <Link**>arena.aligned_zeros(CHAINS, sizeof(Link*))
    for slot in range(rules.count):
        if is_fixed(&rules.entries[slot]):
            link_up(placed, slot, rules.entries[slot].rows)
    return placed


cdef class Layout:
    """`spans` holds each slot's cell numbers, and `given` each cell's letter or -1."""

    def __cinit__(
        self, list spans, list tables, list given, int letters, PairRules pair_rules not None
    ):
        self.slots, self.letters, self.pair_rules = len(spans), letters, pair_rules
        if max(map(len, spans), default=0) > MAX_LENGTH:
            raise ValueError(f"a slot may have at most {<int>MAX_LENGTH} cells")
        self.tables, self.arena = tables, Arena()
        self.shapes = <Shape*>self.arena.unset(self.slots, sizeof(Shape))
        self.cells = <Cell*>self.arena.unset(2 * len(given), sizeof(Cell))
        self.numbers = <int*>self.arena.unset(2 * len(given), sizeof(int))

        cdef const Entry* entries = pair_rules.rules.entries
        cdef Cell* cell = self.cells
        cdef int slot, position, first_slot, first_position
        cdef dict first_seen = {}
        for slot in range(self.slots):
            self.shapes[slot] = Shape(len(spans[slot]), cell, borrow(tables[slot]))
            for position, number in enumerate(spans[slot]):
                cell[0], self.numbers[cell - self.cells] = Cell(given[number], NONE, 0), number
                if number in first_seen:
                    first_slot, first_position = first_seen[number]
                    if entries[slot].kind != LOOSE or entries[first_slot].kind != LOOSE:
                        cell[0] = Cell(NONE, first_slot, first_position)
                        self.shapes[first_slot].cells[first_position] = Cell(NONE, slot, position)
                elif cell.given == NONE:
                    first_seen[number] = slot, position
                cell += 1

    def write(self, list words, list alphabet, list cells):
        """Put the words' letters into `cells`, leaving out loose slots and those with -1."""
        cdef const Shape* shape
        cdef const uint16_t* letters
        cdef Py_ssize_t slot, word, at
        for slot, word in enumerate(words):
            if word != NONE and self.pair_rules.rules.entries[slot].kind != LOOSE:
                shape = &self.shapes[slot]
                letters = shape.table.rows + word * (shape.length + 1)
                for at in range(shape.length):
                    cells[self.numbers[shape.cells - self.cells + at]] = alphabet[letters[at]]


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
