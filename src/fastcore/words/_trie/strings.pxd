"""Between Python's strings and arrays of code points."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Buffer, append


cdef extern from "Python.h":
    object PyUnicode_New(Py_ssize_t size, Py_UCS4 widest)
    object PyUnicode_FromKindAndData(int kind, const void* data, Py_ssize_t size)
    Py_ssize_t PyUnicode_GET_LENGTH(object text)
    bint PyUnicode_IS_ASCII(object text)
    int PyUnicode_KIND(object text)
    void* PyUnicode_DATA(object text)
    uint32_t PyUnicode_READ(int kind, const void* data, Py_ssize_t index) nogil


cdef enum:
    STR_COST = 40  # Nanoseconds to make a str, and put it in a list.


cdef struct Text:
    # A view of a str, which can be read without the GIL while the str lives.
    const void* data
    Py_ssize_t length
    int kind  # Bytes a letter.


cdef inline Text view(object text) noexcept:
    return Text(PyUnicode_DATA(text), PyUnicode_GET_LENGTH(text), PyUnicode_KIND(text))


cdef inline uint32_t letter_at(Text text, Py_ssize_t index) noexcept nogil:
    return PyUnicode_READ(text.kind, text.data, index)


cdef inline object to_str(const uint32_t* letters, Py_ssize_t length):
    cdef uint32_t all_bits = 0
    cdef Py_ssize_t index
    for index in range(length):
        all_bits |= letters[index]
    if all_bits > 127:
        return PyUnicode_FromKindAndData(4, letters, length)
    text = PyUnicode_New(length, 127)
    cdef uint8_t* data = <uint8_t*>PyUnicode_DATA(text)
    for index in range(length):
        data[index] = letters[index]
    return text


cdef inline int record(Buffer* found, const uint32_t* letters, Py_ssize_t length) except -1 nogil:
    """Add a word to a query's results: its length, and then its letters."""
    cdef uint32_t* item = <uint32_t*>append(found, (length + 1) * sizeof(uint32_t))
    item[0] = length
    memcpy(item + 1, letters, length * sizeof(uint32_t))
    return 0


cdef inline list recorded_words(Buffer* found):
    cdef list words = []
    cdef const uint32_t* item = <const uint32_t*>found.data
    cdef size_t at = 0
    cdef Budget budget = start_budget()
    while at < found.size // sizeof(uint32_t):
        spend(&budget, STR_COST + item[at])
        words.append(to_str(item + at + 1, item[at]))
        at += item[at] + 1
    return words
