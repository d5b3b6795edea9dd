# distutils: sources = src/fastcore/vecmath/_roots/kernels_loops.c
"""Spreads rsqrt and normalize over threads, for contiguous arrays."""

from cython cimport floating
from cython.parallel cimport prange

from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime._system.threads cimport team_size
from fastcore.runtime.signals cimport SignalPoll, poll_signals, start_polling


cdef enum:
    SHARE = 1 << 17  # The elements that repay waking a thread.
    ROUND = 1 << 23  # The elements between two looks for Ctrl-C.
    PIECE = 1 << 15  # The elements that a thread takes at a time.


cdef const VecmathKernels* kernels() noexcept nogil:
    return vecmath_kernels(isa_in_use())


def rsqrt(const floating[::1] values, floating[::1] out, int method, int steps, threads):
    if values.shape[0]:
        spread(&values[0], &out[0], values.shape[0], 0, Recipe(<Method>method, steps), threads)


def normalize(const floating[:, ::1] rows, floating[:, ::1] out, int method, int steps, threads):
    cdef Py_ssize_t count = rows.shape[0], width = rows.shape[1]
    if count and width:
        spread(&rows[0, 0], &out[0, 0], count, width, Recipe(<Method>method, steps), threads)


cdef int spread(
    const floating* source, floating* out, Py_ssize_t count, Py_ssize_t width,
    Recipe recipe, threads,
) except -1:
    """Normalize `count` vectors of this width or, with width 0, take `count` inverse roots."""
    cdef Py_ssize_t stride = max(width, 1)
    cdef int team = team_size(threads, <double>count * stride / SHARE)
    cdef Py_ssize_t piece = max(1, min(PIECE // stride, count // team))
    cdef Py_ssize_t per_round = max(ROUND // stride, team)
    cdef Py_ssize_t start = 0, end, i, first
    cdef SignalPoll poll = start_polling()
    with nogil:
        while start < count:
            end = min(start + per_round, count)
            for i in prange(
                (end - start + piece - 1) // piece, num_threads=team, schedule="guided"
            ):
                first = start + i * piece
                run(
                    source + first * stride,
                    out + first * stride,
                    min(piece, end - first),
                    width,
                    recipe,
                )
            start = end
            poll_signals(&poll)
    return 0


cdef inline void run(
    const floating* source, floating* out, Py_ssize_t count, Py_ssize_t width, Recipe recipe
) noexcept nogil:
    if floating is float:
        if width:
            kernels().normalize32(source, out, count, width, recipe)
        else:
            kernels().rsqrt32(source, out, count, recipe)
    elif width:
        kernels().normalize64(source, out, count, width, recipe)
    else:
        kernels().rsqrt64(source, out, count, recipe)
