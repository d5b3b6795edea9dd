"""The words of one length as rows of bits, and the operations on a large set of them."""

from libc.stdint cimport uint16_t

from fastcore.runtime._native.bits cimport lowest_bit, popcount64
from fastcore.runtime._native.budget cimport Budget, spend
from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.words._filler.model.budgets cimport budget_of


cdef extern from "fastcore/words/_filler/model/bitsets.h" nogil:
    enum:
        BLOCK_LIMBS

    ctypedef struct DomainKernels:
        ptrdiff_t (*narrow)(
            uint64_t*, const uint64_t*, const uint64_t**, int count, int keep, ptrdiff_t limbs
        ) noexcept nogil
        ptrdiff_t (*first_shared)(const uint64_t*, const uint64_t*, ptrdiff_t limbs) noexcept nogil

    const DomainKernels* domain_kernels(int isa)


cdef class WordBits:
    """`rows` are those of a `WordTable`. Raises OutOfTime if the allowance runs out."""

    def __cinit__(self, const uint16_t[:, ::1] rows, int letters, allowance):
        cdef Words* words = &self.words
        cdef Arena arena = Arena()
        cdef int cells = rows.shape[1] - 1, digits = 1, word, cell, digit
        while letters > 1 << DIGIT_BITS * digits:
            digits += 1
        self.arena, self.digits = arena, digits
        words.count, words.length = rows.shape[0], cells * digits
        words.limbs = (words.count // (64 * BLOCK_LIMBS) + 1) * BLOCK_LIMBS
        words.columns = <uint8_t*>arena.unset(words.count, words.length)
        words.grades = <uint8_t*>arena.unset(words.count, 1)
        words.rows = <uint64_t*>arena.aligned_zeros(words.length * LETTERS, 8 * words.limbs)
        words.everything = <uint64_t*>arena.aligned_zeros(words.limbs, 8)
        words.letters = <uint32_t*>arena.zeros(words.length, sizeof(uint32_t))
        words.ease = <double*>arena.zeros(words.length * LETTERS, sizeof(double))
        cdef Budget budget = budget_of(allowance)
        with nogil:
            for word in range(words.count):
                for cell in range(cells):
                    for digit in range(digits):
                        note(words, word, cell * digits + digit, digit_of(rows[word, cell], digit))
                words.grades[word] = rows[word, cells]
                words.everything[word // 64] |= 1ULL << word % 64
                spend(&budget, 4 * words.length)
        for cell in range(words.length):
            scale_to_largest(words.ease + cell * LETTERS)

    @property
    def domain_bytes(self):
        """The size of one set of these words."""
        return 8 * self.words.limbs


cdef void scale_to_largest(double* counts) noexcept nogil:
    cdef double largest = 1
    cdef int letter
    for letter in range(LETTERS):
        largest = max(largest, counts[letter])
    for letter in range(LETTERS):
        counts[letter] /= largest


cdef inline uint64_t* row_of(const Words* words, size_t position, size_t letter) noexcept nogil:
    return words.rows + (position * LETTERS + letter) * words.limbs


cdef inline void note(Words* words, size_t word, size_t position, int letter) noexcept nogil:
    words.columns[position * words.count + word] = letter
    words.ease[position * LETTERS + letter] += 1
    words.letters[position] |= 1U << letter
    row_of(words, position, letter)[word // 64] |= 1ULL << word % 64


cdef int keep_letters(
    const Words* words, uint64_t* kept, const uint64_t* bits, int position, uint32_t before,
    uint32_t after, int64_t* work
) noexcept nogil:
    """Copy and count the words that are left when a position has fewer letters than before.

    It reads the rows of the letters that stay or of those that go, whichever are fewer.
    """
    cdef const uint64_t* rows[LETTERS]
    cdef bint keep = popcount64(after) < popcount64(before ^ after)
    cdef uint32_t letters = after if keep else before ^ after
    cdef int count = 0
    while letters:
        rows[count] = row_of(words, position, lowest_bit(letters))
        count += 1
        letters &= letters - 1
    work[0] += (count + 2) * <int64_t>words.limbs // 8
    return domain_kernels(isa_in_use()).narrow(kept, bits, rows, count, keep, words.limbs)


cdef uint32_t letters_left(
    const Words* words, const uint64_t* bits, int position, uint32_t letters, uint32_t* witnesses,
    int64_t* work
) noexcept nogil:
    """Those of `letters` that some word of the set has at a position.

    A letter's witness is the limb in which such a word was last found. Most are still good.
    """
    cdef uint32_t unseen = letters, doubtful = 0, limb
    cdef ptrdiff_t found
    cdef int letter
    while unseen:
        letter = lowest_bit(unseen)
        unseen &= unseen - 1
        limb = witnesses[letter]
        doubtful |= <uint32_t>(bits[limb] & row_of(words, position, letter)[limb] == 0) << letter
    work[0] += popcount64(letters)
    while doubtful:
        letter = lowest_bit(doubtful)
        doubtful &= doubtful - 1
        found = domain_kernels(isa_in_use()).first_shared(
            bits, row_of(words, position, letter), words.limbs
        )
        if found < 0:
            letters ^= 1U << letter
        else:
            witnesses[letter] = found
        work[0] += 8 + (words.limbs if found < 0 else found) // 8
    return letters


cdef void list_words(const Words* words, const uint64_t* bits, uint32_t* listed) noexcept nogil:
    cdef uint64_t rest
    cdef int limb
    for limb in range(words.limbs):
        rest = bits[limb]
        while rest:
            listed[0] = 64 * limb + lowest_bit(rest)
            listed += 1
            rest &= rest - 1
