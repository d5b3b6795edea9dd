"""The frame that commands are queued for and drawn on."""

cimport cython
from cpython.buffer cimport PyBuffer_Release
from libc.stdint cimport uint32_t

from fastcore.raster._input.arguments cimport (
    ALPHA,
    ANGLE,
    BLUE,
    FIELDS,
    GREEN,
    RED,
    SCALE_X,
    SCALE_Y,
    X,
    Y,
    read_color,
    read_flag,
    read_number,
    read_scale,
    read_style,
    read_tint,
)
from fastcore.raster._input.columns cimport ONE_CANVAS
from fastcore.raster._input.source cimport Source, Views
from fastcore.raster._input.view cimport View, view_pose
from fastcore.raster._pygame.blitter cimport Blitter
from fastcore.raster._pygame.handover cimport Handover
from fastcore.raster._pygame.internals cimport load_pygame
from fastcore.raster._render.queue cimport Queue
from fastcore.raster._scene.scene cimport Pose, Style, add_sprite, pack_color
from fastcore.raster._scene.types cimport MAX_FRAME_SIDE, Box
from fastcore.raster._targets.target cimport Target, lock_target, own_target
from fastcore.raster._verbs.context cimport DrawingContext, claim_queue
from fastcore.raster.sprite cimport Sprite, as_sprite
from fastcore.runtime._native.guard cimport claim, release
from fastcore.runtime._native.hints cimport CACHE_LINE
from fastcore.runtime._system.threads cimport team_size

from fastcore.raster._targets.surfaces import is_surface
from fastcore.runtime.checks import choice, integer
from fastcore.runtime.pictures import save_picture


@cython.final
cdef class Canvas(DrawingContext):
    """Canvas(width, height, *, color=(0, 0, 0, 255), supersample=1)\n--\n
    A frame of pixels with a queue of commands, which `render` draws in order.

    To draw on pixels that you already have, use `Canvas.wrap`.

    Args:
        width: In pixels, from 1 to 65,535.
        height: Likewise.
        color: What the frame starts as: a colour's name, RGB, or RGBA with straight alpha.
        supersample: From 1 to 8. The frame is drawn this many times as large, and then averaged.

    >>> from fastcore.raster import Canvas, Sprite
    >>> canvas = Canvas(3, 1, color=(0, 0, 255))
    >>> canvas.draw(Sprite([[(255, 0, 0, 128)]]), 1, 0)
    >>> canvas.to_array().tolist()
    [[[0, 0, 255, 255], [128, 0, 127, 255], [0, 0, 255, 255]]]
    """

    cdef readonly Queue _queue  # A blit from this canvas asks what it wraps.
    cdef readonly Blitter _blitter  # None until the first of pygame's calls.
    cdef Handover handover  # None unless it wraps a Surface.

    def __cinit__(self):
        self._queue, self.frame_count, self.class_name = Queue(), ONE_CANVAS, "Canvas"

    def __init__(self, width, height, *, color=(0, 0, 0, 255), supersample=1):
        cdef int columns = integer("width", width, low=1, high=MAX_FRAME_SIDE)
        cdef int rows = integer("height", height, low=1, high=MAX_FRAME_SIDE)
        cdef size_t pitch = (4 * columns + CACHE_LINE - 1) & -CACHE_LINE
        if pitch % 2048 == 0:  # A column of pixels would crowd into few cache sets.
            pitch += CACHE_LINE
        cdef Queue queue = self._queue
        if queue.own.pixels or queue.wrapped is not None:
            raise TypeError("a Canvas cannot be resized; make a new one")
        queue.renderer.samples = self._set_supersample(supersample, columns, rows)
        queue.own = own_target(queue.arena.aligned_zeros(rows, pitch), pitch, columns, rows)
        self.clear(color)

    def __reduce__(self):
        raise TypeError("a Canvas cannot be pickled or copied; use its to_array()")

    def __repr__(self):
        return "<Canvas {}x{}>".format(*self.size)

    @staticmethod
    def wrap(target, *, supersample=1):
        """A canvas that draws in place, on a pygame Surface or an (H, W, 3 or 4) uint8 array.

        A fourth channel is straight alpha. A Surface is locked only while `render` runs, and the
        clip that it has then limits every command.

        >>> import numpy as np
        >>> from fastcore.raster import Canvas, Sprite
        >>> frame = np.zeros((1, 2, 3), np.uint8)
        >>> canvas = Canvas.wrap(frame)
        >>> canvas.draw(Sprite([[(9, 8, 7)]]), 1, 0)
        >>> canvas.render()
        >>> frame.tolist()
        [[[0, 0, 0], [9, 8, 7]]]
        """
        cdef Canvas canvas = Canvas.__new__(Canvas)
        cdef Py_buffer view
        cdef Target checked
        lock_target(target, &view, &checked)
        PyBuffer_Release(&view)
        canvas._queue.wrapped = target
        canvas._queue.renderer.samples = canvas._set_supersample(
            supersample, checked.width, checked.height
        )
        if is_surface(target):
            canvas._queue.get_clip, canvas.handover = target.get_clip, Handover(canvas._queue)
        return canvas

    def clear(self, color=(0, 0, 0, 255)):
        """Queue setting every pixel to `color`, which is a name, RGB or straight RGBA."""
        cdef uint32_t pixel
        read_color("color", color, &pixel)
        claim_queue(self)
        try:
            self._queue.clear(pixel)
        finally:
            release(&self.guard)

    def render(self, *, threads=None, partition="bands"):
        """Draw the queued commands in order, and empty the queue.

        Args:
            threads: How many threads to use. By default, this follows the amount of work.
            partition: What the threads share out: "bands" of 32 rows, or the four "quadrants".
                The pixels are the same either way.
        """
        cdef bint quadrants = False
        if type(partition) is not str or partition != "bands":
            quadrants = choice("partition", partition, ("bands", "quadrants")) == "quadrants"
        claim_queue(self)
        try:
            if self.handover is None or self._blitter is None or self._has_queued():
                self._queue.render(threads, quadrants)
            else:  # pygame drew every blit. Locking its Surface would cost a small game 10%.
                self._queue.renderer.team = team_size(threads, 0)
                self._size()  # This raises if the display has been closed.
                self.handover.check_surface()
        finally:
            release(&self.guard)

    def to_array(self):
        """Render, and return a copy of the frame: (H, W, 4) uint8 RGBA, with straight alpha."""
        claim_queue(self)
        try:
            self._queue.render(None, False)
            return self._queue.copy_as_array(Box(0, 0, MAX_FRAME_SIDE, MAX_FRAME_SIDE))
        finally:
            release(&self.guard)

    def to_sprite(self):
        """Render, and return a copy of the frame as a `Sprite`.

        Every call that takes a sprite also takes a canvas, and makes such a copy of it.
        """
        claim_queue(self)
        try:
            self._queue.render(None, False)
            return self._queue.copy_as_sprite()
        finally:
            release(&self.guard)

    def save(self, path):
        """Render, and save the frame in the format that the suffix of `path` names."""
        save_picture(self.to_array(), path)

    @property
    def surface(self):
        """Render, and give the wrapped Surface, or None if the canvas wraps none.

        With it, pygame's functions draw in order with the canvas's commands, as in
        `pygame.draw.arc(canvas.surface, ...)`. Ask for it again after queuing more.
        """
        claim_queue(self)
        try:
            if self._has_queued():
                self._queue.render(None, False)
        finally:
            release(&self.guard)
        return None if self.handover is None else self._queue.wrapped

    def blit(self, source, dest=(0, 0), area=None, special_flags=0):
        """Draw what pygame's `Surface.blit` would, in order with the queue, and return its `Rect`.

        The source is drawn as it is at this call, within the clip of this moment, and with no
        camera.

        Args:
            source: A pygame Surface of any kind, a `Sprite` or a `Canvas`.
            dest: Where its top left corner goes: (x, y), or a rectangle.
            area: The rectangle of the source to draw. By default, all of it.
            special_flags: One of pygame's `BLEND_` constants, or 0.
        """
        claim_queue(self)
        try:
            return self._pygame().blit(source, dest, area, special_flags)
        finally:
            release(&self.guard)

    def blits(self, blit_sequence, doreturn=True):
        """Do a `blit` for each tuple of its arguments, and return their Rects if `doreturn`.

        A generator may change a source between its items. Each is drawn as it was when yielded.
        """
        claim_queue(self)
        try:
            return self._pygame().blits(blit_sequence, False, 0, read_flag("doreturn", doreturn))
        finally:
            release(&self.guard)

    def fblits(self, blit_sequence, special_flags=0):
        """Do a `blit` for each (source, dest), as `blits` does, and return nothing."""
        claim_queue(self)
        try:
            self._pygame().blits(blit_sequence, True, special_flags, False)
        finally:
            release(&self.guard)

    def fill(self, color, rect=None, special_flags=0):
        """Do as pygame's `Surface.fill` does, in order with the queued commands."""
        claim_queue(self)
        try:
            return self._pygame().fill(color, rect, special_flags)
        finally:
            release(&self.guard)

    def get_clip(self):
        """The `Rect` that limits pygame's calls. For a wrapped Surface, it is that Surface's."""
        return self._pygame().get_clip()

    def set_clip(self, rect=None, *rest):
        """Limit pygame's calls to a rectangle, four numbers or two pairs. None lifts the limit."""
        self._pygame().set_clip((rect, *rest) if rest else rect)

    def get_rect(self, **attributes):
        """The frame as a pygame `Rect`, moved by any attributes such as `center=(x, y)`."""
        rect = load_pygame().Rect((0, 0), self._size())
        for name, value in attributes.items():
            setattr(rect, name, value)
        return rect

    def get_size(self):
        """pygame's name for `size`."""
        return self._size()

    def get_width(self):
        """pygame's name for `width`."""
        return self._size()[0]

    def get_height(self):
        """pygame's name for `height`."""
        return self._size()[1]

    cdef bint _has_queued(self) except -1:
        """A sprite is held until the next render, even if its command was culled."""
        return self._queue.scene.count > 0 or len(self._queue.held) > 0

    cdef Blitter _pygame(self):
        if self._blitter is None:
            if self.samples > 1:
                raise ValueError(
                    "pygame's calls do not work on a supersampled canvas; use draw, rects and clear"
                )
            load_pygame()  # First, since another thread may run during an import.
            if self._blitter is None:
                self._blitter = Blitter(self._queue, self.handover)
        return self._blitter

    cdef tuple _size(self):
        return self._queue.size()

    cdef Views _views(self):
        """A wrapped display may have been resized since the camera was assigned."""
        cdef View* view = self.views.views
        if view.active and self._queue.wrapped is not None:
            width, height = self._queue.size()
            view.centre_x, view.centre_y = width * self.samples / 2.0, height * self.samples / 2.0
        return self.views

    cdef int _add(self, Source source, Views views) except -1:
        return self._queue.add(source, views.views)

    cdef int _draw(
        self, sprite, x, y, angle, scale, anchor, tint, alpha, blend, filter, clip
    ) except -1:
        """Reading single numbers straight into a command is 6x as fast as `draw_many` of one."""
        cdef double[<int>FIELDS] numbers
        cdef Style style
        if type(sprite) is not Sprite:
            sprite = as_sprite("sprite", sprite)
        read_number(X, x, numbers)
        read_number(Y, y, numbers)
        read_number(ANGLE, angle, numbers)
        read_number(ALPHA, alpha, numbers)
        read_scale(scale, numbers)
        read_tint(tint, numbers)
        read_style(anchor, blend, filter, clip, &style)
        cdef Pose pose = Pose(
            numbers[X], numbers[Y], numbers[ANGLE], numbers[SCALE_X], numbers[SCALE_Y],
            pack_color(numbers[RED], numbers[GREEN], numbers[BLUE], numbers[ALPHA]),
        )
        claim(&self.guard, "Canvas")
        try:
            if self.views.views.moves:
                pose.y *= self.views.views.y_sign
                pose = view_pose(self._views().views, pose)
            if self.sorting is not None:
                return self.sorting.add_one(sprite, &pose, &style)
            self._queue.make_room(1, 1)
            self._queue.note_clip()
            self._queue.held.append(sprite)
            add_sprite(&self._queue.scene, &(<Sprite>sprite).image, &pose, &style)
        finally:
            release(&self.guard)
        return 0
