"""The grid: which cell a point is in, and which points a group must look at."""

from libc.math cimport fabs, floor, fma
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy


cdef extern from "fastcore/vecmath/_particles/cells.h" nogil:
    enum:
        GROUP
        FINE
        MOST_RUNS
        SPARE
        MOST_POINTS

    ctypedef struct Layout:
        int dimensions
        bint hashed
        int64_t keys
        int64_t[3] stride
        double radius_squared
        bint wraps
        double[3] side
        double[3] reach
        int64_t[3] cells
        bint vast
        float doubt

    ctypedef struct Sorted:
        Py_ssize_t count
        double* axes[3]
        float* rough[3]
        uint32_t* key
        uint32_t* index
        uint32_t* start

    ctypedef struct Search:
        const Layout* layout
        const Sorted* points
        const Sorted* others
        Py_ssize_t first
        int size

    ctypedef struct Run:
        uint32_t first, end

    ctypedef struct Candidates:
        int count
        bint wraps
        int64_t points
        Run[MOST_RUNS] runs


cdef struct Bounds:
    double[3] low
    double[3] high


cdef struct Grid:
    Layout layout
    double[3] origin
    double[3] scale  # Cells in a unit of length.
    # A rough coordinate is (x - rough_origin) * rough_scale. There are none if the scale is 0.
    double[3] rough_origin
    double rough_scale


cdef Grid plan_grid(
    int dimensions, const Bounds* bounds, const double* box, double radius, Py_ssize_t count
) noexcept nogil
cdef void rough_in_radii(Grid* grid, double radius) noexcept nogil
cdef void find_candidates(const Search* search, uint32_t least, Candidates* near) noexcept nogil


cdef inline uint32_t direct_cell(const Grid* grid, int axis, double x) noexcept nogil:
    """A cell's coordinate in a grid that is not hashed."""
    cdef uint32_t cell = <uint32_t>((x - grid.origin[axis]) * grid.scale[axis])
    return min(cell, <uint32_t>(grid.layout.cells[axis] - 1))


cdef inline uint64_t hashed_cell(const Grid* grid, int axis, double x) noexcept nogil:
    """The floor of the exact product, since far from 0 a rounded one could skip a cell."""
    cdef double product = x * grid.scale[axis], whole = floor(product)
    cdef uint64_t bits
    if not fabs(product) < 2.0**62:
        # Out here only equal coordinates are near each other, so any hash of them will do.
        memcpy(&bits, &x, sizeof(bits))
        return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15ULL >> 32
    cdef int64_t cell = <int64_t>whole
    if whole == product:
        cell += <int64_t>floor(fma(x, grid.scale[axis], -product))
    return min(cell, grid.layout.cells[axis] - 1)
