"""Shares rsqrt and normalize among threads, for contiguous arrays."""

from cython cimport floating
from cython.parallel cimport prange

from fastcore.runtime._native.budget cimport spend, start_budget
from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime._system.threads cimport team_size


cdef enum:
    SHARE = 1 << 17  # The elements that repay waking a thread.
    ROUND = 1 << 23  # The elements of one parallel region. Ctrl-C waits for its end.
    PIECE = 1 << 15  # The elements that a thread takes at a time.


cdef const VecmathKernels* kernels() noexcept nogil:
    return vecmath_kernels(isa_in_use())


def rsqrt(const floating[::1] values, floating[::1] out, int method, int steps, threads):
    if values.shape[0]:
        share_out(&values[0], &out[0], values.shape[0], 0, Recipe(<Method>method, steps), threads)


def normalize(
    const floating[:, ::1] vectors, floating[:, ::1] out, int method, int steps, threads
):
    cdef Py_ssize_t count = vectors.shape[0], width = vectors.shape[1]
    if count and width:
        share_out(&vectors[0, 0], &out[0, 0], count, width, Recipe(<Method>method, steps), threads)


cdef int share_out(
    const floating* source, floating* out, Py_ssize_t count, Py_ssize_t width,
    Recipe recipe, threads,
) except -1:
    """Normalize `count` vectors of this width or, with width 0, take `count` inverse roots."""
    cdef Py_ssize_t stride = max(width, 1)
    cdef int team = team_size(threads, <double>count * stride / SHARE)
    cdef Py_ssize_t piece = max(1, min(PIECE // stride, count // team))
    cdef Py_ssize_t per_round = max(ROUND // stride, team)
    cdef Py_ssize_t start = 0, end, i, first
    budget = start_budget()
    with nogil:
        while start < count:
            end = min(start + per_round, count)
            for i in prange(
                (end - start + piece - 1) // piece, num_threads=team, schedule="guided"
            ):
                first = start + i * piece
                do_piece(
                    source + first * stride,
                    out + first * stride,
                    min(piece, end - first),
                    width,
                    recipe,
                )
            spend(&budget, (end - start) * stride)
            start = end
    return 0


cdef inline void do_piece(
    const floating* source, floating* out, Py_ssize_t count, Py_ssize_t width, Recipe recipe
) noexcept nogil:
    if not width:
        take_roots(source, out, count, recipe)
    elif floating is float:
        kernels().normalize32(source, out, count, width, recipe)
    else:
        kernels().normalize64(source, out, count, width, recipe)
