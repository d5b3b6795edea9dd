"""The arguments of `text`, checked and laid out, for a canvas or a batch."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport ceil, fabs

from fastcore.raster._input.arguments cimport read_style
from fastcore.raster._input.columns cimport Columns, color_at, value_at
from fastcore.raster._input.source cimport Source
from fastcore.raster._input.view cimport View, view_point
from fastcore.raster._scene.scene cimport Scene, _subpixels, pixels_touched
from fastcore.raster._scene.shapes cimport add_shape
from fastcore.raster._scene.types cimport KIND_LABEL, Box, Label
from fastcore.raster._text.glyphs cimport Line
from fastcore.runtime._native.buffer cimport Arena

import numpy as np

from fastcore.raster.font import Font, default_font
from fastcore.runtime.checks import brief


@cython.final
cdef class Labels(Source):
    def __cinit__(self, Columns columns, text, x, y, color, font, anchor, blend, clip):
        cdef int i
        if font is None:
            font = default_font()
        elif not isinstance(font, Font):
            raise TypeError(f"font must be a fastcore Font or None, not {brief(font)}")
        self.columns, self.glyphs, self.arena = columns, font._glyphs, Arena()
        strings, index = _flattened(text)
        self.lines = <Line*>self.arena.unset(len(strings), sizeof(Line))
        self.glyphs.lay_out(strings, self.lines, self.arena)
        read_style((0, 0), blend, "nearest", clip, &self.style)
        columns.integers("text", index, &self.line)
        columns.numbers("x", x, &self.x)
        columns.numbers("y", y, &self.y)
        columns.pairs("anchor", anchor, self.anchor)
        columns.colors("color", color, self.color)
        columns.finish()
        columns.check("x", &self.x, -DBL_MAX, DBL_MAX)
        columns.check("y", &self.y, -DBL_MAX, DBL_MAX)
        for i in range(2):
            columns.check("anchor", &self.anchor[i], -DBL_MAX, DBL_MAX)
        for i in range(4):
            columns.check("color", &self.color[i], 0, 255)
        self.count = columns.count

    cdef bint has_quads(self, const View* view) noexcept:
        return True

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef const Line* line
        cdef int n = view.samples
        cdef double x, y
        cdef Box bounds
        cdef Py_ssize_t i
        for i in range(first, last):
            line = &self.lines[<Py_ssize_t>value_at(&self.line, frame, i)]
            x, y = value_at(&self.x, frame, i), value_at(&self.y, frame, i) * view.y_sign
            if view.active:
                view_point(view, &x, &y)
                x, y = x / n, y / n
            x = _nearest(x - value_at(&self.anchor[0], frame, i) * line.width)
            y = _nearest(y - value_at(&self.anchor[1], frame, i) * self.glyphs.height)
            # No line is long enough to reach the frame from further away.
            if line.count and fabs(x) + fabs(y) < 1e9:
                bounds = pixels_touched(
                    n * (x + line.ink.left), n * (y + line.ink.top),
                    n * (x + line.ink.right), n * (y + line.ink.bottom),
                )
                scene.quads[scene.quad_count].label = Label(
                    line.letters, line.count, <int>x, <int>y, n
                )
                add_shape(scene, KIND_LABEL, bounds, color_at(self.color, frame, i), &self.style)


cdef inline double _nearest(double position) noexcept nogil:
    """A half goes down, as for a sprite."""
    return ceil(_subpixels(position) / 256 - 0.5)


cdef tuple _flattened(text):
    """A list of our own, and what stands for `text` in broadcasting: indexes into that list."""
    if isinstance(text, str):
        return [text], 0
    if type(text) is list and text and type(text[0]) is str:
        strings = list(text)
        return strings, np.arange(len(strings))
    array = np.asarray(text, object)
    return array.ravel().tolist(), np.arange(array.size).reshape(array.shape)
