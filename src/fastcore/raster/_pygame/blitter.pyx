"""Turns pygame's blits and fills into the commands of a canvas's queue.

What the painter cannot do as pygame would is left to pygame, in its turn.
"""

cimport cython
from cpython.object cimport PyObject_TypeCheck, PyTypeObject
from libc.stdint cimport uint32_t
from libc.string cimport memset

from fastcore.raster._input.arguments cimport color_channels, read_color
from fastcore.raster._pygame.handover cimport Handover
from fastcore.raster._pygame.internals cimport (
    Rect,
    group_blits,
    intersection,
    is_far,
    is_void,
    load_pygame,
    new_rect,
    read_item,
    read_position,
    read_rect,
    scattered,
)
from fastcore.raster._pygame.snapshots cimport Snapshot, Snapshots, Watch
from fastcore.raster._render.queue cimport Queue
from fastcore.raster._scene.scene cimport Pose, Style, add_blit, add_fill
from fastcore.raster._scene.types cimport (
    BLEND_ADD,
    BLEND_COPY,
    BLEND_MULTIPLY,
    BLEND_OVER,
    FILTER_NEAREST,
    WHITE,
    Box,
    Command,
    Image,
)
from fastcore.raster._targets.target cimport is_opaque, is_plain, settings_of
from fastcore.raster.sprite cimport Sprite
from fastcore.runtime._native.budget cimport Budget, spend, start_budget

from copy import copy
from functools import partial

from fastcore.raster._targets.surfaces import copy_of_part


cdef enum:
    # pygame's flags.
    RGB_ADD = 1
    RGB_MULT = 3
    RGBA_ADD = 6
    RGBA_MULT = 8
    RLEACCELOK = 0x2000
    SRCALPHA = 0x10000

    WHOLE_PIXELS = 256 * 256  # Of a larger source, only the part that shows is read.
    PENDING_BYTES = 256 << 20  # The queue is drawn early if its snapshots take more.
    SLOTS = 256
    PROBES = 8
    BLIT_NANOSECONDS = 200


# A source, ready to be queued.
cdef struct Picture:
    void* source
    long flags
    const Image* image
    void* watch  # A Watch, or NULL if the source cannot change during the call.
    int left, top  # Where the image starts within the source.
    Rect whole
    bint moves_void  # Whether pygame clips the corner of the result even if nothing shows.


# What the blits of one call share.
cdef struct Call:
    Rect clip
    bint has_alpha
    bint lazy  # Whether the caller's code runs between the blits, as a generator's does.
    Py_ssize_t first, renders  # To tell which commands are this call's.
    # NULL, or SLOTS of whole sources, placed by their addresses. It earns 2.5x on `Group.draw`.
    Picture* cache


@cython.final
cdef class Blitter:
    """The canvas holds its guard during `blit`, `blits` and `fill`."""

    def __cinit__(self, Queue queue, Handover handover):
        self.queue, self.snapshots, self.handover = queue, Snapshots(), handover
        self.surface_type = load_pygame().Surface
        if handover is not None:
            self.surface, self.owner, self.hands_over = handover.surface, handover.owner, True

    cdef object blit(self, object source, object dest, object area, object flags):
        cdef Call call
        if self.hands_over:
            drawn = self.handover.blit(source, dest, area, flags)
            if drawn is not None:
                return drawn
        _begin(self, &call)
        return new_rect(_add(self, &call, source, dest, area, flags))

    cdef object blits(self, object sequence, bint pairs, long flags, bint rects):
        """With `pairs`, each item is a source and a dest, and all have the same flags."""
        cdef Picture[<int>SLOTS] cache
        cdef Budget budget = start_budget()
        cdef list results = [] if rects else None
        cdef Py_ssize_t length
        cdef Rect drawn
        cdef tuple item
        cdef Call call
        cdef bint lazy = type(sequence) is not list and type(sequence) is not tuple
        if lazy and (items := group_blits(sequence)) is not None:
            sequence, lazy = items, False
        if self.hands_over and not lazy:  # A generator may yet raise, and must then draw nothing.
            length = self.handover.blits(sequence, pairs, flags, results)
            if length == len(sequence):
                return results
            if length:
                sequence = sequence[length:]
        _begin(self, &call)
        call.cache, call.lazy = <Picture*>memset(cache, 0, sizeof(cache)), lazy
        try:
            for entry in sequence:
                if lazy:
                    call.clip = _clip(self)
                item = read_item(entry, pairs)
                length = len(item)
                drawn = _add(
                    self, &call, item[0], item[1], item[2] if length > 2 else None,
                    <long>item[3] if length > 3 else flags,
                )
                if rects:
                    results.append(new_rect(drawn))
                spend(&budget, BLIT_NANOSECONDS)
            return results
        except BaseException:
            self.queue.truncate(call.first if call.renders == self.queue.renders else 0)
            raise

    cdef object fill(self, object color, object rect, long flags):
        cdef Rect place, whole
        cdef uint32_t pixel
        cdef Call call
        place = whole = _bounds(self)
        if rect is not None:
            read_rect("rect", rect, &place)
        place = intersection(place, whole)
        if self.surface is not None:  # pygame knows its bytes best: a key must match all four.
            self.handover.check_surface()
            if is_void(place):
                return self.surface.fill(color, (0, 0, 0, 0), flags)
            if not _must_wait(self):
                if self.queue.scene.count:
                    self.queue.render(None, False)
                return self.surface.fill(color, new_rect(place), flags)
        _begin(self, &call)
        if self.surface is not None:
            _scrap(self).fill(color, None, flags)
            _postpone(self, partial(self.surface.fill, copy(color), new_rect(place), flags))
        else:
            color = color_channels("color", color)
            read_color("color", color, &pixel)
            if is_void(place):
                return new_rect(Rect(0, 0, 0, 0))
            if flags:
                _fill_by_pygame(self, &call, color, place, flags)
            elif not is_void(intersection(place, call.clip)):
                if not call.has_alpha:
                    read_color("color", color[:3], &pixel)
                _add_fill(self, pixel, intersection(place, call.clip))
        if flags and not is_void(intersection(place, call.clip)):
            place = intersection(place, call.clip)
        return new_rect(place)

    cdef object get_clip(self):
        return new_rect(_clip(self))

    cdef int set_clip(self, object rect) except -1:
        if self.surface is not None:
            self.surface.set_clip(rect)
            return 0
        if rect is not None:
            read_rect("rect", rect, &self.clip)
            if is_void(self.clip):
                self.clip = Rect(0, 0, 0, 0)
        self.clipped = rect is not None
        return 0


cdef inline bint _is_surface(Blitter self, source) noexcept:
    return PyObject_TypeCheck(source, <PyTypeObject*>self.surface_type)


cdef Rect _bounds(Blitter self) except *:
    width, height = self.queue.size()
    return Rect(0, 0, width, height)


cdef Rect _clip(Blitter self) except *:
    cdef Rect clip
    if self.surface is not None:
        read_rect("clip", self.surface.get_clip(), &clip)
        return clip
    return intersection(self.clip, _bounds(self)) if self.clipped else _bounds(self)


cdef int _begin(Blitter self, Call* call) except -1:
    call.clip, call.cache, call.lazy = _clip(self), NULL, False
    if self.surface is not None:
        call.has_alpha = <long long>self.surface.get_flags() & SRCALPHA != 0
    else:
        call.has_alpha = self.queue.wrapped is None or self.queue.wrapped.shape[2] == 4
    call.first, call.renders = self.queue.scene.count, self.queue.renders
    return 0


cdef inline Rect _add(Blitter self, Call* call, source, dest, area, long flags) except *:
    """One blit. Returns the part of the target that it changes."""
    cdef Picture own
    cdef Picture* picture = &own
    cdef Rect place = Rect(0, 0, 0, 0), part
    read_position(dest, &place)
    if area is not None:
        read_rect("area", area, &part)
        place.x, place.y = place.x - part.x, place.y - part.y
    if call.cache:
        picture = _slot(call.cache, <void*>source)
    if not (call.cache and _serves(picture, source, flags, area is None, place, call.clip)):
        if not _prepare(self, call, source, flags, place, NULL if area is None else &part, &own):
            return _blit_by_pygame(self, call, source, dest, area, flags, place)
        if own.source:
            picture[0] = own
        else:
            picture = &own
    if area is None:
        part = picture.whole
    cdef Rect shown = _shown(picture.whole, part, place, call.clip)
    if is_void(shown):
        if not picture.moves_void:
            shown.x, shown.y = place.x + part.x, place.y + part.y
        return Rect(shown.x, shown.y, 0, 0)
    _add_image(
        self, picture.image, place.x + picture.left, place.y + picture.top, shown, _blend(flags)
    )
    return shown


cdef inline bint _serves(
    const Picture* picture, source, long flags, bint whole, Rect place, Rect clip
) except -1:
    """Whether a picture from an earlier blit of this call will do for another."""
    if picture.source != <void*>source or picture.flags != flags:
        return False
    if picture.watch == NULL:
        return True
    # For an area, a snapshot of just that is quicker than comparing the whole Surface.
    return whole and (<Watch>picture.watch).is_unchanged(
        not is_void(_shown(picture.whole, picture.whole, place, clip))
    )


cdef inline Picture* _slot(Picture* cache, void* source) noexcept:
    """The source's own slot, or else a free one, or else one to take over."""
    cdef uint32_t first = scattered(source) >> 24
    cdef Picture* slot = NULL
    cdef int probe
    for probe in range(PROBES):
        slot = &cache[(first + probe) % SLOTS]
        if slot.source == source or slot.source == NULL:
            break
    return slot


cdef inline Rect _shown(Rect whole, Rect part, Rect place, Rect clip) noexcept:
    """The pixels that a part of a source covers, with the source's own corner at `place`."""
    part = intersection(part, whole)
    return intersection(Rect(place.x + part.x, place.y + part.y, part.width, part.height), clip)


cdef inline int _blend(long flags) noexcept:
    if flags == 0:
        return BLEND_OVER
    return BLEND_ADD if flags == RGB_ADD or flags == RGBA_ADD else BLEND_MULTIPLY


cdef bint _prepare(
    Blitter self, Call* call, source, long flags, Rect place, const Rect* area, Picture* picture
) except -1:
    """Hold a sprite of the source. Returns False if only pygame can do this blit.

    The picture's `source` is left NULL unless other blits of this call may use it.
    """
    cdef Sprite sprite = None
    picture[0] = Picture(NULL, flags, NULL, NULL, 0, 0, Rect(0, 0, 0, 0), flags != 0)
    if self.snapshots.new_bytes > PENDING_BYTES:
        _flush(self, call)
    if self.aged_at != self.queue.renders:
        self.aged_at = self.queue.renders
        self.snapshots.age()
    if _is_surface(self, source):
        return _prepare_surface(self, call, source, place, area, picture)
    if type(source) is not Sprite and type(getattr(source, "_queue", None)) is not Queue:
        raise TypeError(
            f"source must be a pygame Surface, a Sprite or a Canvas, not {type(source).__name__}"
        )
    if flags:
        return False
    sprite = _as_sprite(self, call, source)
    self.queue.held.append((source, sprite))
    picture.image, picture.whole = &sprite.image, Rect(0, 0, sprite.width, sprite.height)
    if source is sprite or not (call.lazy or _shares_target(self.queue, source._queue)):
        picture.source = <void*>source
    return True


cdef inline bint _shares_target(Queue one, Queue other) noexcept:
    return one is other or one.wrapped is not None and one.wrapped is other.wrapped


cdef Sprite _as_sprite(Blitter self, Call* call, source):
    if type(source) is Sprite:
        return source
    cdef Queue queue = source._queue
    if _shares_target(self.queue, queue):
        _flush(self, call)
    cdef Sprite sprite = queue.copy_as_sprite() if queue is self.queue else source.to_sprite()
    self.snapshots.new_bytes += <Py_ssize_t>4 * sprite.image.width * sprite.image.height
    return sprite


cdef bint _prepare_surface(
    Blitter self, Call* call, surface, Rect place, const Rect* area, Picture* picture
) except -1:
    cdef long flags = picture.flags
    cdef tuple settings = settings_of(surface)
    cdef Rect part, shown
    masks, key, opacity = settings
    owner = surface.get_abs_parent()
    if owner is self.owner:
        _flush(self, call)
    cdef bint per_pixel = opacity is not None and masks[3]
    if flags:
        # On an opaque target these four take a source's colours alone, whatever its key or alpha.
        settings = (masks, None, None)
        if call.has_alpha or flags not in (RGB_ADD, RGB_MULT, RGBA_ADD, RGBA_MULT):
            return False
        if not is_plain(settings):
            return False
    elif call.has_alpha and self.surface is not None and opacity is not None:
        if per_pixel or opacity < 255:
            return False  # pygame mixes two translucent colours in a way of its own.
    if self.surface is not None and not flags:
        if opacity is None and masks[3] and self.surface.get_masks()[3]:
            return False  # pygame copies the alpha channel, with the colours under clear pixels.
        if per_pixel and key is not None and <long long>surface.get_flags() & RLEACCELOK:
            return False  # SDL ignores such a key, but only on some targets.
        if call.lazy and not masks[0]:
            return False  # pygame draws it in less time than it takes to read its palette.
    picture.whole.width, picture.whole.height = surface.get_size()
    part = picture.whole if area == NULL else intersection(area[0], picture.whole)
    shown = _shown(picture.whole, part, place, call.clip)
    if per_pixel and key is None and (call.cache or is_void(shown)):
        picture.moves_void |= _has_own_blitter(self, surface)
    if is_void(shown):
        return True
    if picture.whole.width * picture.whole.height > WHOLE_PIXELS and self.surface is not None:
        # pygame copies a background once, which is 3.7x as fast as going through a snapshot.
        if is_opaque(settings) and owner is not self.owner:
            if self.queue.scene.count == 0 or shown.width * shown.height > WHOLE_PIXELS:
                if not flags or _leaves_light_map(self, call):
                    return False
    if part.width * part.height > WHOLE_PIXELS:
        part = Rect(shown.x - place.x, shown.y - place.y, shown.width, shown.height)
    cdef Snapshot snapshot = self.snapshots.take(surface, owner, settings, _box(part), flags != 0)
    self.queue.held.append(snapshot.sprite)
    picture.image, picture.left, picture.top = &snapshot.sprite.image, part.x, part.y
    cdef bint whole = part.width == picture.whole.width and part.height == picture.whole.height
    if not (call.cache and whole) or owner is self.owner:
        return True
    if call.lazy:
        if snapshot.settings is None or not masks[0]:
            return True
        watch = Watch(surface, owner, snapshot)
        self.queue.held.append(watch)
        self.snapshots.new_bytes += snapshot.source.capacity
        picture.watch = <void*>watch
    self.queue.held.append(surface)  # No other source may take its address.
    picture.source = <void*>surface
    return True


cdef bint _leaves_light_map(Blitter self, const Call* call) except -1:
    """pygame multiplies by a changing Surface 2.3x as fast, but the queue must be drawn first."""
    return call.cache == NULL and not self.queue.awaits_clip() and self.handover.is_alone()


cdef bint _must_wait(Blitter self) except -1:
    """Whether rendering now would cut queued commands to a clip that was set after them."""
    if self.surface is None or not self.queue.awaits_clip():
        return False
    clip = self.surface.get_clip()
    return clip != self.queue.last_clip and clip.size != self.surface.get_size()


cdef object _scrap(Blitter self):
    """A pixel in the Surface's format, on which pygame can refuse a call that is to wait."""
    return self.surface_type((1, 1), 0, self.surface)


cdef int _postpone(Blitter self, call) except -1:
    """Have `render` make one of pygame's calls, within the clip of this moment."""
    entry = self.queue.scene.count, partial(_call_within, self.surface, self.get_clip(), call)
    _add_fill(self, 0, Rect(0, 0, 0, 0))
    self.queue.postponed.append(entry)
    return 0


def _call_within(surface, clip, call):
    later = surface.get_clip()
    try:
        surface.set_clip(clip)
        call()
    finally:
        surface.set_clip(later)


cdef bint _has_own_blitter(Blitter self, surface) except -1:
    """Whether pygame would blit this Surface with per-pixel alpha itself, and not through SDL."""
    if <long long>surface.get_flags() & RLEACCELOK:
        return False
    return self.surface is None or self.surface.get_bytesize() == 4


cdef inline Box _box(Rect rect) noexcept:
    return Box(rect.x, rect.y, rect.x + rect.width, rect.y + rect.height)


cdef inline int _add_image(
    Blitter self, const Image* image, int x, int y, Rect shown, int blend
) except -1:
    cdef Pose pose = Pose(x, y, 0, 1, 1, WHITE)
    cdef Style style = Style(0, 0, Box(0, 0, 0, 0), blend, FILTER_NEAREST)
    style.clip = _box(shown)
    self.queue.reserve_clipped()
    add_blit(&self.queue.scene, image, &pose, &style)
    self.queue.mark_clipped()
    return 0


cdef int _add_fill(Blitter self, uint32_t pixel, Rect shown) except -1:
    cdef Box box = _box(shown)
    self.queue.reserve_clipped()
    add_fill(&self.queue.scene, pixel)
    cdef Command* command = &self.queue.scene.commands[self.queue.scene.count - 1]
    command.left, command.top = box.left, box.top
    command.right, command.bottom = box.right, box.bottom
    self.queue.mark_clipped()
    return 0


cdef int _flush(Blitter self, Call* call) except -1:
    if self.queue.scene.count:
        self.queue.render(None, False)
        if call.cache:  # Their sprites are no longer held.
            memset(call.cache, 0, SLOTS * sizeof(Picture))
    return 0


cdef Rect _blit_by_pygame(
    Blitter self, Call* call, source, dest, area, long flags, Rect place
) except *:
    cdef Rect drawn, part
    if not _is_surface(self, source):
        source = _as_surface(_as_sprite(self, call, source).to_array())
    cdef bint waits = _must_wait(self)
    if not waits:
        _flush(self, call)
    cdef Rect whole = Rect(0, 0, source.get_width(), source.get_height())
    part = whole
    if area is not None:
        read_rect("area", area, &part)
    drawn = _shown(whole, part, place, call.clip)
    waits = waits and not is_void(drawn)
    if self.surface is not None and not (waits or is_far(place) or is_far(part)):
        read_rect("the result", self.surface.blit(source, dest, area, flags), &drawn)
        return drawn
    if is_void(drawn):
        return Rect(drawn.x, drawn.y, 0, 0)
    if self.surface is not None:
        part = Rect(drawn.x - place.x, drawn.y - place.y, drawn.width, drawn.height)
        if waits:
            source = copy_of_part(source, new_rect(part))
            self.snapshots.new_bytes += 4 * part.width * part.height
            _scrap(self).blit(source, (0, 0), None, flags)
            _postpone(self, partial(self.surface.blit, source, new_rect(drawn), None, flags))
        else:
            self.surface.blit(source, new_rect(drawn), new_rect(part), flags)
        return drawn
    pixels = self.queue.copy_as_array(_box(drawn))
    _as_surface(pixels).blit(source, (place.x - drawn.x, place.y - drawn.y), None, flags)
    _put_back(self, call, pixels, drawn)
    return drawn


cdef int _fill_by_pygame(Blitter self, Call* call, color, Rect place, long flags) except -1:
    _flush(self, call)
    place = intersection(place, call.clip)
    if not is_void(place):
        pixels = self.queue.copy_as_array(_box(place))
        _as_surface(pixels).fill(color, None, flags)
        _put_back(self, call, pixels, place)
    return 0


cdef object _as_surface(pixels):
    """A Surface that shares the memory of an array of RGBA."""
    pygame, size = load_pygame(), pixels.shape[1::-1]
    return pygame.image.frombuffer(pixels, size, "RGBA") if pixels.size else pygame.Surface(size)


cdef int _put_back(Blitter self, Call* call, pixels, Rect place) except -1:
    cdef Sprite sprite = Sprite(pixels if call.has_alpha else pixels[..., :3])
    self.queue.held.append(sprite)
    return _add_image(self, &sprite.image, place.x, place.y, place, BLEND_COPY)
