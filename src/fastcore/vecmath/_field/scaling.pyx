# fastcore: hot loops
"""The passes of field.py over its arrays, which are contiguous and hold floats or doubles.

In NumPy they would take half as long as sixteen threads take to sum 5,000 bodies.
"""

from cython cimport floating
from libc.math cimport INFINITY, fabs, ldexp
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from fastcore.vecmath._particles.cloud cimport address, table_of
from fastcore.vecmath._particles.sorting cimport Table

ctypedef fused word:
    uint32_t
    uint64_t

ctypedef fused result:
    float
    double


cdef inline double power_of_two(int shift) noexcept nogil:
    """0 if it is not a normal double."""
    return ldexp(1, shift) if -1022 <= shift <= 1023 else 0


cdef inline double shifted(double x, int shift, double power) noexcept nogil:
    return x * power if power else ldexp(x, shift)


def size_range(items):
    """The least size but 0, and the greatest, which is not finite if any item is not."""
    cdef Table table = table_of(items)
    cdef float[2] floats
    cdef double[2] doubles
    with nogil:
        if table.single:
            find_sizes(<const float*>table.data, table.rows * table.columns, <uint32_t>0, floats)
            doubles[0], doubles[1] = floats[0], floats[1]
        else:
            find_sizes(<const double*>table.data, table.rows * table.columns, <uint64_t>0, doubles)
    return doubles[0], doubles[1]


cdef void find_sizes(
    const floating* items, Py_ssize_t count, word most, floating* sizes
) noexcept nogil:
    """Without their signs, floats sort as their bits do, NaN last. Taking 1 puts 0 last instead."""
    cdef word ones = ~most, least = ones, bits = 0
    cdef Py_ssize_t i
    if sizeof(word) == sizeof(floating):
        for i in range(count):
            memcpy(&bits, items + i, sizeof(word))
            bits &= ones >> 1
            least, most = min(least, <word>(bits - 1)), max(most, bits)
        least += 1
        memcpy(sizes, &least, sizeof(word))
        memcpy(sizes + 1, &most, sizeof(word))


def lay_out(table, int shift, lines):
    """Begin each line with a column of the table, times 2**shift. False if digits are lost."""
    cdef Table source = table_of(table), to = table_of(lines)
    cdef bint exact
    with nogil:
        if source.single:
            exact = lay_out_from(<const float*>source.data, source, shift, to)
        else:
            exact = lay_out_from(<const double*>source.data, source, shift, to)
    return exact


cdef bint lay_out_from(const floating* items, Table table, int shift, Table lines) noexcept nogil:
    if lines.single:
        return fill_lines(items, table, shift, <float*>lines.data, lines.columns)
    return fill_lines(items, table, shift, <double*>lines.data, lines.columns)


cdef bint fill_lines(
    const floating* items, Table table, int shift, result* lines, Py_ssize_t width
) noexcept nogil:
    cdef double power = power_of_two(shift), inverse = power_of_two(-shift)
    cdef Py_ssize_t column, i
    cdef result* line
    cdef bint lost = False
    for column in range(table.columns):
        line = lines + column * width
        for i in range(table.rows):  # Adding 0 turns -0 into 0.
            line[i] = <result>shifted(items[i * table.columns + column], shift, power) + <result>0
        if shift < 0 or sizeof(result) < sizeof(floating):
            for i in range(table.rows):
                lost |= shifted(line[i], -shift, inverse) != items[i * table.columns + column]
    return not lost


def rows_are_sure(field, double least, sure):
    """Mark the rows whose sizes add up to something finite, from `least` up. True if all do."""
    cdef Table table = table_of(field)
    cdef const double* row = <const double*>table.data
    cdef unsigned char* marks = <unsigned char*>address(sure)
    cdef Py_ssize_t marked = 0, i
    cdef double size
    with nogil:
        for i in range(table.rows):
            size = fabs(row[0]) + (fabs(row[1]) if table.columns > 1 else 0)
            size += fabs(row[2]) if table.columns > 2 else 0
            marks[i] = least <= size < INFINITY
            marked += marks[i]
            row += table.columns
    return marked == table.rows


def scale_into(items, int shift, out):
    """Write doubles times 2**shift to an array of their shape."""
    cdef const double* source = <const double*>address(items)
    cdef Table to = table_of(out)
    cdef double power = power_of_two(shift)
    cdef Py_ssize_t i
    with nogil:
        for i in range(to.rows * to.columns):
            if to.single:
                (<float*>to.data)[i] = shifted(source[i], shift, power)
            else:
                (<double*>to.data)[i] = shifted(source[i], shift, power)
