"""Calls four families without the GIL. Build it with `cythonize -i from_cython.pyx`."""

from libc.stdint cimport int64_t, uint8_t, uint32_t

from fastcore.board cimport capi as board
from fastcore.life cimport capi as life
from fastcore.vecmath cimport capi as vecmath
from fastcore.words cimport capi as words


def inverse_roots(float[::1] values, int steps=1):
    """Replace each value by its inverse square root."""
    with nogil:
        vecmath.rsqrt32(&values[0], &values[0], values.shape[0], vecmath.LOMONT, steps)


def advance(uint8_t[:, ::1] cells, int64_t generations):
    """Run Life on a torus, in place."""
    cdef int status
    with nogil:
        status = life.step(
            &cells[0, 0], &cells[0, 0], cells.shape[0], cells.shape[1], generations,
            life.LIFE_BIRTH, life.LIFE_SURVIVAL, True,
        )
    if status == life.NO_MEMORY:
        raise MemoryError
    if status != life.OK:
        raise ValueError("generations must not be negative")


def pack_board(const uint8_t[:, ::1] cells):
    """One board, at two bits a cell."""
    cdef Py_ssize_t size = cells.shape[0] * cells.shape[1], invalid
    cdef bytearray result = bytearray(board.packed_size(size))
    cdef uint8_t* packed = result
    with nogil:
        invalid = board.pack(&cells[0, 0], packed, 1, size, False)
    if invalid >= 0:
        raise ValueError("cells must be 0, 1 or 2")
    return bytes(result)


def score_of(dictionary, bytes word):
    """The score of a UTF-8 word, or None if the dictionary lacks it."""
    cdef words.Lexicon lexicon = words.lexicon_of(dictionary)
    cdef const char* text = word
    cdef size_t size = len(word)
    cdef int64_t score = 0
    cdef bint found
    with nogil:
        found = words.lookup(lexicon, text, size, &score)
    return score if found else None


def count_words(dictionary, const uint32_t[:, ::1] rows):
    """How many rows of code points are words."""
    cdef words.Lexicon lexicon = words.lexicon_of(dictionary)
    cdef Py_ssize_t row, count = 0
    with nogil:
        for row in range(rows.shape[0]):
            count += words.lookup_code_points(lexicon, &rows[row, 0], rows.shape[1], NULL)
    return count


def words_in(dictionary, const uint32_t[::1] text):
    """How many runs of these code points are words, as in one line of a word search."""
    cdef words.Lexicon lexicon = words.lexicon_of(dictionary)
    cdef words.Node node
    cdef Py_ssize_t start, at, count = 0
    with nogil:
        for start in range(text.shape[0]):
            node = words.root(lexicon)
            for at in range(start, text.shape[0]):
                node = words.child(lexicon, node, text[at])
                if not node:
                    break
                count += words.is_word(lexicon, node)
    return count


def hints(dictionary, str prefix):
    """How many letters can follow the prefix, and the first three of them."""
    cdef words.Lexicon lexicon = words.lexicon_of(dictionary)
    cdef words.Node node = words.root(lexicon)
    cdef uint32_t[3] letters
    for letter in prefix:
        node = words.child(lexicon, node, ord(letter))
    count = words.next_letters(lexicon, node, letters, 3)
    return count, "".join([chr(letters[index]) for index in range(min(count, 3))])
