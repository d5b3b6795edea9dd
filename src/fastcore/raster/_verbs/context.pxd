from fastcore.raster._input.columns cimport Columns
from fastcore.raster._input.source cimport Source, Views
from fastcore.raster._verbs.y_sorted cimport SortedSprites, refuse_unsorted
from fastcore.runtime._native.guard cimport Guard, claim, release


cdef class DrawingContext:
    cdef Py_ssize_t frame_count  # A batch's, or else ONE_CANVAS.
    cdef int samples  # Along a pixel's side.
    cdef str class_name
    cdef object assigned_camera
    cdef Views views
    cdef Guard guard
    cdef SortedSprites sorting  # None, except inside `y_sorted`.
    cdef object __weakref__

    # A subclass must provide these two. The guard is held during `_add`.
    cdef tuple _size(self)
    cdef int _add(self, Source source, Views views) except -1
    # It may replace these two. The guard is held during `_views`.
    cdef Views _views(self)
    cdef int _draw(
        self, sprite, x, y, angle, scale, anchor, tint, alpha, blend, filter, clip
    ) except -1

    cdef int _set_supersample(self, supersample, int width, int height) except -1
    cdef Columns _columns(self)
    cdef int _submit(self, Source source) except -1


cdef inline int claim_queue(DrawingContext context) except -1:
    """Take the guard, for a call that may not be made inside `y_sorted`."""
    claim(&context.guard, context.class_name)
    if context.sorting is not None:
        release(&context.guard)
        refuse_unsorted()
    return 0
