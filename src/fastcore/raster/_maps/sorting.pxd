"""A stable sort that Ctrl-C can stop."""

from fastcore.runtime._native.budget cimport Budget, spend


cdef struct Keyed:
    double key
    Py_ssize_t number


cdef inline Keyed* merge_sort(
    Keyed* items, Keyed* spare, Py_ssize_t count, Budget* budget
) except NULL nogil:
    """Both arrays have room for `count`. Returns the one in which the items end up."""
    cdef Py_ssize_t start, middle, end, left, right, i, run = 1
    cdef bint from_right
    while run < count:
        start = 0
        while start < count:
            middle, end = min(start + run, count), min(start + 2 * run, count)
            left, right = start, middle
            for i in range(start, end):
                from_right = left == middle or (right < end and items[right].key < items[left].key)
                spare[i] = items[right if from_right else left]
                left, right = left + (not from_right), right + from_right
            spend(budget, 5 * (end - start))
            start = end
        items, spare, run = spare, items, 2 * run
    return items
