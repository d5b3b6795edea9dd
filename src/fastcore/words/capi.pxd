"""Dictionary lookup for other Cython modules. Only `lexicon_of` needs the GIL.

Words are looked up as they are, without folding: pass them through `Dictionary.normalize` first
if they may need it. Any number of threads may use one lexicon at once.
"""

from libc.stdint cimport int64_t, uint32_t

# Points into a Dictionary, and is valid for as long as you keep a reference to that.
ctypedef const void* Lexicon

# Raises TypeError unless `dictionary` is a Dictionary.
cdef Lexicon lexicon_of(object dictionary) except NULL

# Is the word there? If it is, and `score` is not NULL, its score is stored in `score[0]`.
# `lookup` takes `size` bytes of UTF-8. Bytes that are not UTF-8 are no word.
cdef bint lookup(Lexicon lexicon, const char* word, size_t size, int64_t* score) noexcept nogil
cdef bint lookup_code_points(
    Lexicon lexicon, const uint32_t* word, size_t length, int64_t* score
) noexcept nogil
