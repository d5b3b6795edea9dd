"""Many small frames, drawn into one array."""

cimport cython
cimport numpy as cnp

from fastcore.raster._input.arguments cimport read_flag
from fastcore.raster._input.columns cimport UNKNOWN_FRAMES, Columns
from fastcore.raster._input.source cimport Source, Views
from fastcore.raster._render.frames cimport Background, FrameRenderer
from fastcore.raster._scene.types cimport MAX_FRAME_SIDE
from fastcore.raster._verbs.context cimport DrawingContext, claim_queue
from fastcore.raster._verbs.sprites cimport Sprites
from fastcore.runtime._native.guard cimport release
from fastcore.runtime._system.threads cimport team_size

import numpy as np

from fastcore.runtime.checks import integer, output, pair

cnp.import_array()


@cython.final
cdef class Batch(DrawingContext):
    """Batch(frames, width, height, *, supersample=1)\n--\n
    B frames of one size, with a queue of calls that `render` draws into one array.

    It has the verbs of `Canvas`. Their arguments broadcast against (B, N) as in NumPy, for N
    commands in each frame: an array of shape (1, N) or (N,) is the same in every frame, and one of
    shape (B, 1) has a value for each frame. Shape (B,) could mean either, so it is refused.
    Colours, anchors and points have their own axes after those.

    Args:
        frames: How many frames there are.
        width: In pixels, from 1 to 65,535.
        height: Likewise.
        supersample: From 1 to 8. Frames are drawn this many times as large, and then averaged.

    >>> from fastcore.raster import Batch, Sprite
    >>> batch = Batch(2, 3, 1)
    >>> batch.draw_many([Sprite([[200]])], 0, x=[[0], [2]], y=0)
    >>> batch.render(grey=True).tolist()
    [[[200, 0, 0]], [[0, 0, 200]]]
    """

    cdef int columns, rows
    cdef Background black
    cdef FrameRenderer renderer

    def __cinit__(self, frames, width, height, *, supersample=1):
        self.frame_count = integer("frames", frames, low=0, high=2**31 - 1)
        self.columns = integer("width", width, low=1, high=MAX_FRAME_SIDE)
        self.rows = integer("height", height, low=1, high=MAX_FRAME_SIDE)
        self.class_name = "Batch"
        self.black = Background("color", (0, 0, 0), self.frame_count, self.size)
        self.renderer = FrameRenderer(self.frame_count)
        self.renderer.renderer.samples = self._set_supersample(supersample, self.columns, self.rows)
        self.renderer.start(self.black, self.views)

    def __reduce__(self):
        raise TypeError("a Batch cannot be pickled or copied; make a new one of the same size")

    def __repr__(self):
        return f"<Batch of {self.frame_count} frames of {self.columns}x{self.rows}>"

    @property
    def frames(self):
        """How many frames there are."""
        return self.frame_count

    def clear(self, color=(0, 0, 0)):
        """Queue a background, for all the frames or for each. Black is behind a translucent one.

        Args:
            color: A colour, a `Sprite` of the frames' size, or a uint8 array of shape (H, W, 3).
                Or else B of one of those, such as an array of shape (B, 3) or (B, H, W, 3).
        """
        cdef Background background = Background("color", color, self.frame_count, self.size)
        claim_queue(self)
        try:
            self.renderer.start(background, self.views)
        finally:
            release(&self.guard)

    def render(self, *, grey=False, out=None, threads=None):
        """Draw the queued calls on black frames, and empty the queue. The camera stays.

        Args:
            grey: Whether to give each pixel's brightness alone, as Pillow's mode "L" does.
            out: An array to fill and return, in place of a new one. It may have any strides.
            threads: How many threads to use. By default, this follows the amount of work.

        Returns:
            A uint8 array of shape (B, H, W, 3), or (B, H, W) if it is grey.
        """
        frames = _frames(out, self.frame_count, self.size, read_flag("grey", grey))
        team_size(threads, 0)
        claim_queue(self)
        try:
            self.renderer.render(frames, threads)
            self.renderer.start(self.black, self.views)
        finally:
            release(&self.guard)
        return frames

    cdef tuple _size(self):
        return self.columns, self.rows

    cdef int _add(self, Source source, Views views) except -1:
        return self.renderer.add(source, views)


def render_batch(
    sprites, index, x, y, *, size, background=(0, 0, 0), angle=0, scale=1, anchor=(0, 0),
    tint=(255, 255, 255), alpha=255, blend="over", filter="nearest", clip=None, out=None,
    threads=None,
):
    """Draw B frames of N commands each, as a (B, H, W, 3) uint8 array.

    Any argument that is not listed here is that of `Canvas.draw_many`, and arrays broadcast
    against (B, N) as for a `Batch`. At least one of them must have the axis of frames.

    Args:
        sprites: The sprites that `index` picks from.
        index: Shape (B, N). An index of -1 draws nothing.
        size: Each frame's (width, height).
        background: Whatever `Batch.clear` takes, such as a colour or a `Sprite` of that size.
        out: An array to fill and return, in place of a new one. It may have any strides.
        threads: How many threads to use. By default, this follows the amount of work.

    >>> from fastcore.raster import Sprite, render_batch
    >>> frames = render_batch([Sprite([[255]])], [[0], [0], [-1]], [[0], [1], [0]], 0, size=(2, 1))
    >>> frames[:, 0, :, 0].tolist()
    [[255, 0], [0, 255], [0, 0]]
    """
    cdef Columns columns = Columns(UNKNOWN_FRAMES, False)
    cdef Sprites source = Sprites(
        columns, sprites, index, x, y, angle, scale, anchor, tint, alpha, blend, filter, clip
    )
    if columns.framed_by is None:
        raise ValueError(
            "no argument gives the number of frames; make one an array of shape (B, N), "
            "as x[:, None] does for one command a frame"
        )
    size = _read_size(size)
    cdef FrameRenderer renderer = FrameRenderer(columns.frames)
    cdef Views views = Views(None, *size, columns.frames)
    renderer.start(Background("background", background, columns.frames, size), views)
    renderer.add(source, views)
    frames = _frames(out, columns.frames, size, False)
    if out is not None and any([np.may_share_memory(out, array) for array in columns.arrays]):
        raise ValueError("out shares memory with another argument; pass a copy of that one")
    team_size(threads, 0)
    renderer.render(frames, threads)
    return frames


cdef object _frames(out, count, tuple size, bint grey):
    shape = (count, size[1], size[0]) if grey else (count, size[1], size[0], 3)
    if out is None:
        return np.empty(shape, np.uint8)
    if cnp.PyArray_Check(out) and cnp.PyArray_TYPE(out) == cnp.NPY_UINT8:
        if cnp.PyArray_ISWRITEABLE(out) and out.shape == shape:
            return out  # No thread can start until this is known, so it takes no Python call.
    return output(out, shape, np.uint8)


cdef tuple _read_size(size):
    width, height = pair("size", size, "(width, height)")
    return (
        integer("size's width", width, low=1, high=MAX_FRAME_SIDE),
        integer("size's height", height, low=1, high=MAX_FRAME_SIDE),
    )
