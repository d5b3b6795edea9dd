from libc.stdint cimport uint16_t

from fastcore.words._filler.model.constraints cimport MAX_LENGTH
from fastcore.words._filler.word_search.domains cimport Slot, State


# The positions of a slot whose crossing is still undecided, and the message that each receives.
cdef struct Crossings:
    int count
    int positions[MAX_LENGTH]
    const float* incoming[MAX_LENGTH]


cdef bint revise(State* state, int index) noexcept nogil
cdef void find_crossings(const State* state, const Slot* slot, Crossings* found) noexcept nogil


cdef inline double weight_of(
    const State* state, const Crossings* crossings, const uint16_t* row, int length
) noexcept nogil:
    """How promising a word is: its preference, times what each crossing says of its letter."""
    cdef double weight = state.preference[row[length]]
    cdef int i
    for i in range(crossings.count):
        weight *= crossings.incoming[i][row[crossings.positions[i]]]
    return weight
