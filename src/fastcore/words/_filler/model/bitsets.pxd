# A set of letters is a 32-bit mask. In an alphabet of more than 32, a letter is written as several
# digits of five bits, and each digit is searched as if it were the letter of a cell of its own.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from fastcore.runtime._native.buffer cimport Arena


cdef enum:
    DIGIT_BITS = 5
    LETTERS = 1 << DIGIT_BITS


# The words of one length, in the order of their table.
cdef struct Words:
    int count, length, limbs
    uint8_t* columns      # [position][word]: its letter there.
    uint8_t* grades       # [word]
    uint64_t* rows        # [position][letter]: a bit for each word that has that letter there.
    uint64_t* everything  # A bit for each word.
    uint32_t* letters     # [position]: the letters that some word has there.
    double* ease          # [position][letter]: its words there, as a share of the commonest's.


cdef class WordBits:
    cdef Words words
    cdef int digits
    cdef Arena arena


cdef int keep_letters(
    const Words* words, uint64_t* kept, const uint64_t* bits, int position, uint32_t before,
    uint32_t after, int64_t* work
) noexcept nogil
cdef uint32_t letters_left(
    const Words* words, const uint64_t* bits, int position, uint32_t letters, uint32_t* witnesses,
    int64_t* work
) noexcept nogil
cdef void list_words(const Words* words, const uint64_t* bits, uint32_t* listed) noexcept nogil


cdef inline const uint8_t* column_of(const Words* words, size_t position) noexcept nogil:
    return words.columns + position * words.count


cdef inline bint is_several(uint32_t letters) noexcept nogil:
    """Whether a letter is left when the lowest is cleared."""
    return letters & (letters - 1) != 0


cdef inline int digit_of(int letter, int digit) noexcept nogil:
    return (letter >> DIGIT_BITS * digit) % LETTERS
