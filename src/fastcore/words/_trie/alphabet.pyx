"""Gives each letter its digits. `trie.pxd` describes the code."""

import numpy as np

from libc.stdint cimport uint32_t

from fastcore.runtime._native.buffer cimport append_zeros
from fastcore.words._trie.trie cimport DIGIT_BITS, DIGITS, Alphabet, Trie


cdef int assign_codes(Trie trie, letters, uses) except -1:
    """Fill in the trie's alphabet, from an ascending uint32 array of code points.

    `uses` says how often each letter occurs. Up to 32 letters, it may be None.
    """
    cdef Alphabet* alphabet = &trie.graph.alphabet
    cdef uint32_t digit, index
    cdef list firsts = first_letters(len(letters), uses)
    store_letters(trie, letters)
    for digit in range(DIGITS + 1):
        alphabet.firsts[digit] = firsts[digit] if digit < len(firsts) else alphabet.size
    for digit in range(len(firsts)):
        alphabet.initials[digit] = alphabet.letters[alphabet.firsts[digit]]
        members = alphabet.firsts[digit + 1] - alphabet.firsts[digit]
        while (members - 1) >> (DIGIT_BITS * alphabet.tails[digit]):
            alphabet.tails[digit] += 1
            alphabet.groups |= 1U << digit
        for index in range(members):
            store_code(alphabet, digit, index)
    return 0


cdef list first_letters(size, uses):
    """Cut the alphabet into at most 32 runs, with the commonest letters alone in theirs."""
    if size <= DIGITS:
        return list(range(size))
    cuts = {0, size}
    for index in np.argsort(-uses, kind="stable")[:2 * DIGITS].tolist():
        if len(cuts | {index, index + 1}) <= DIGITS + 1:
            cuts |= {index, index + 1}
    return sorted(cuts - {size})


cdef int store_letters(Trie trie, const uint32_t[::1] letters) except -1:
    """Copy the letters into the trie, and give each run of 256 that holds any a page of codes."""
    cdef Alphabet* alphabet = &trie.graph.alphabet
    cdef uint32_t size = letters.shape[0]
    cdef uint32_t index, run = 0, pages_used = 2  # Latin-1, and the page for empty runs.
    alphabet.size = size
    alphabet.page_count = (letters[size - 1] >> 8) + 1 if size else 0
    for index in range(size):
        pages_used += letters[index] >> 8 != run
        run = letters[index] >> 8

    cdef uint32_t* codes = <uint32_t*>append_zeros(
        trie.tables, (256 * pages_used + alphabet.page_count + size) * sizeof(uint32_t)
    )
    cdef uint32_t* pages = codes + 256 * pages_used
    cdef uint32_t* copy = pages + alphabet.page_count
    for run in range(1, alphabet.page_count):
        pages[run] = 256
    run, pages_used = 0, 2
    for index in range(size):
        copy[index] = letters[index]
        if letters[index] >> 8 != run:
            run = letters[index] >> 8
            pages[run] = 256 * pages_used
            pages_used += 1
    alphabet.codes, alphabet.pages, alphabet.letters = codes, pages, copy
    return 0


cdef void store_code(Alphabet* alphabet, uint32_t digit, uint32_t index) noexcept:
    """Encode the letter that is at `index` among those that start with `digit`."""
    cdef uint32_t letter = alphabet.letters[alphabet.firsts[digit] + index]
    cdef uint32_t code = 1
    for _ in range(alphabet.tails[digit]):
        code = code << DIGIT_BITS | index % DIGITS
        index >>= DIGIT_BITS
    cdef uint32_t place = alphabet.pages[letter >> 8] + (letter & 255)
    (<uint32_t*>alphabet.codes)[place] = code << DIGIT_BITS | digit
