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

# A prefix of at least one word, in one lexicon. 0 is no node, and all these functions take it.
ctypedef uint32_t Node

# The node of the empty prefix, or 0 if the dictionary is empty.
cdef Node root(Lexicon lexicon) noexcept nogil
# The node one code point on, or 0 if no word goes that way.
cdef Node child(Lexicon lexicon, Node node, uint32_t letter) noexcept nogil
cdef bint is_word(Lexicon lexicon, Node node) noexcept nogil
# How many code points can come next. The first `room` of them are stored in `letters`, in order.
cdef size_t next_letters(Lexicon lexicon, Node node, uint32_t* letters, size_t room) noexcept nogil
