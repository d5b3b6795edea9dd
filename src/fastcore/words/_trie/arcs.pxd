"""The portable form of a trie, which the builder makes and files hold: a list of arcs.

From its lowest bit up, an arc holds LAST_ARC, ENDS_WORD, its letter's index in the alphabet, and
the number of the node that it leads to. A node is a run of arcs in alphabet order. Nodes are
numbered from 1, children before parents, so the root is last. Node 0 has no arcs.
"""

from libc.stdint cimport uint32_t

from fastcore.runtime._native.bits cimport highest_bit


cdef enum:
    LAST_ARC = 1
    ENDS_WORD = 2
    LETTER_SHIFT = 2


cdef inline int target_shift(uint32_t alphabet_size) noexcept nogil:
    """The bit at which an arc's node number starts."""
    return LETTER_SHIFT + (highest_bit(alphabet_size - 1) + 1 if alphabet_size > 1 else 0)
