"""Runs the codec over batches of any size, in pieces, so that it can answer Ctrl-C.

Arrays have one row a board. Each function returns the first invalid row, or -1.
"""

from libc.stdint cimport uint8_t

from fastcore.board cimport capi
from fastcore.runtime.signals cimport poll_signals, start_polling


cdef enum:
    PIECE = 1 << 18  # Cells: a whole number of bytes.

cdef enum Job:
    PACK, CHECK, UNPACK


def pack(const uint8_t[:, ::1] cells, uint8_t[:, ::1] packed, bint big):
    if not len(cells):
        return -1
    return in_pieces(PACK, &cells[0, 0], &packed[0, 0], len(cells), cells.shape[1], big)


def check(const uint8_t[:, ::1] packed, Py_ssize_t size, bint big):
    if not len(packed):
        return -1
    return in_pieces(CHECK, &packed[0, 0], NULL, len(packed), size, big)


def unpack(const uint8_t[:, ::1] packed, uint8_t[:, ::1] cells, bint big):
    if not len(packed):
        return -1
    return in_pieces(UNPACK, &packed[0, 0], &cells[0, 0], len(cells), cells.shape[1], big)


cdef Py_ssize_t in_pieces(
    Job job, const uint8_t* source, uint8_t* target, Py_ssize_t count, Py_ssize_t size, bint big
) except -2:
    """A piece is several small boards, or a part of one large board."""
    cdef Py_ssize_t first = 0, offset = 0, boards, length, cell, byte, invalid
    with nogil:
        poll = start_polling()
        while first < count:
            boards = min(max(PIECE // size, 1), count - first)
            length = min(<Py_ssize_t>PIECE, size - offset)
            cell, byte = first * size + offset, first * capi.packed_size(size) + offset // 4
            if job == PACK:
                invalid = capi.pack(source + cell, target + byte, boards, length, big)
            elif job == CHECK:
                invalid = capi.check(source + byte, boards, length, big)
            else:
                invalid = capi.unpack(source + byte, target + cell, boards, length, big)
            if invalid >= 0:
                return first + invalid
            offset += length
            if offset == size:
                first, offset = first + boards, 0
            poll_signals(&poll)
    return -1
