from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from fastcore.runtime._native.random cimport next_random
from fastcore.words._filler.model.bitsets cimport LETTERS
from fastcore.words._filler.cell_search.domains cimport Domains
from fastcore.words._filler.model.constraints cimport GRADES, Status


cdef enum:
    SAMPLE = 4096  # The most words of a slot that are weighed. They are the best ones.


# Decision n opens level n + 1.
cdef struct Decision:
    int slot, position
    int trying, count  # It has come to `letters[trying]`.
    uint64_t blame     # What the failures of its earlier letters rest on.
    uint8_t letters[LETTERS]


cdef struct Engine:
    Domains domains
    Status status
    Decision* decisions
    int depth           # The decisions made. The last few may not yet be applied to the domains.
    int shared          # Other searches have the other letters of the first so many decisions.
    int closed          # Once exhausted: no fill is left that keeps to the first so many.
    int width           # The most letters to try in a cell.
    int64_t* dead_ends  # [slot]: how often it has run out of words, in earlier searches too.
    int* guide          # [slot]: the word to head for; or NULL.
    float* jitter       # [slot]: this search's random bias for or against it.
    uint32_t* listed    # Scratch, with room for any slot's words.
    double weights[SAMPLE]  # Scratch.
    double preference[GRADES]
    uint64_t random
    bint conflicted, counting, passed_over
    int64_t nodes, backtracks, cutoff, count


cdef void run(Engine* engine, int64_t work) noexcept nogil
cdef void reject(Engine* engine) noexcept nogil


cdef inline double chance(Engine* engine) noexcept nogil:
    """A random number from 0 to 1."""
    return (next_random(&engine.random) >> 11) / 9007199254740992.0
