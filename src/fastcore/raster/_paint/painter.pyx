"""Paints one region's bin, a strip at a time, skipping what later commands hide.

A first sweep goes from the last command to the first. It keeps a bit for each pixel that something
opaque covers, and stacks what still shows of each command as a layer. A second sweep paints
the layers in order. If the stack fills, the commands not yet reached are painted first, singly.
That is about twice as fast as painting every command, where sprites pile up.
"""
# fastcore: hot loops

from libc.stdint cimport uint8_t, uintptr_t
from libc.string cimport memset

from fastcore.raster._paint.operations cimport choose_kernels, operations_table
from fastcore.raster._paint.state cimport (
    COMMAND_BYTES,
    COMMAND_LAYERS,
    MAX_LAYERS,
    SCRATCH_BYTES,
    SLICE_WIDTH,
    Layer,
    Operations,
    Painter,
    aligned,
)
from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._scene.types cimport (
    ALPHA_BITS,
    BLEND_COPY,
    GROUP,
    STRIP_HEIGHT,
    STRIP_WIDTH,
    Box,
    Command,
    Strip,
    area,
    enclosing,
    enlarged,
    is_empty,
    overlap,
    round_down,
)
from fastcore.raster._targets.samples cimport stage_samples, unstage_samples
from fastcore.raster._targets.target cimport Target, unstage
from fastcore.runtime._native.hints cimport CACHE_LINE, prefetch, prefetch_to_write_later


cdef enum:
    SMALL_PIXELS = 16_384  # A staged frame of this many stays in the nearest caches.
    MAX_FETCH = 512  # Pixels; many more at once would stall.
    SURVEY_LEAD = 16  # A bin's commands are scattered, so a survey fetches this many ahead.


# What a strip's commands add up to.
cdef struct Survey:
    Box bounds
    Py_ssize_t first  # Commands before this one are wholly hidden, or elsewhere.
    bint replaced  # Whether that command leaves nothing of the old pixels.
    bint crowded  # Whether looking for hidden pixels is likely to pay.
    bint sparse  # Whether each command is likely to meet pixels that are not in the cache.


cdef Py_ssize_t workspace_size() noexcept nogil:
    """The bytes that a thread needs. They need no alignment, and no initial value."""
    return sizeof(Painter) + CACHE_LINE


cdef void paint_region(
    void* workspace, const Target* target, int n, Box region, const Bin* bin
) noexcept nogil:
    """The region and the commands count samples, of which a pixel has n by n."""
    cdef Box clip = enlarged(target.clip, n)
    cdef Painter* painter = <Painter*>aligned(<uint8_t*>workspace)
    region = Box(
        max(region.left, clip.left),
        max(region.top, clip.top),
        min(region.right, clip.right),
        min(region.bottom, clip.bottom),
    )
    cdef int left, top = region.top, right, bottom
    painter.quads = bin.quads
    choose_kernels(painter)
    while top < region.bottom:
        left, bottom = region.left, min(top + round_down(STRIP_HEIGHT, n), region.bottom)
        while left < region.right:
            right = min(left + round_down(STRIP_WIDTH, n), region.right)
            _paint_strip(painter, target, n, Box(left, top, right, bottom), bin)
            left = right
        top = bottom


cdef bint paint_without_strips(
    void* workspace, const Target* target, const Scene* scene
) noexcept nogil:
    """Paint a batch's frame, which starts with a background, or return False if it needs strips.

    Frames for agents are so small that setting up is much of their cost. A frame that shows only
    its last command is written from that. A small one that is not crowded is staged whole, so that
    no sprite is set up twice. Each earns 1.1x on frames of 84x84 or less.
    """
    cdef Box box, frame = target.clip
    cdef const Command* last = &scene.commands[scene.count - 1]
    cdef int room = _staged_width(frame.right)
    cdef Py_ssize_t i, drawn = 0
    if _replaces(operations_table(), last, &frame) and _write(target, last, &frame):
        return True
    if <Py_ssize_t>room * frame.bottom > SMALL_PIXELS or frame.right > STRIP_WIDTH:
        return False
    for i in range(1, scene.count):
        box = overlap(&scene.commands[i], &frame)
        drawn += 0 if is_empty(&box) else area(&box)
    if drawn >= area(&frame):
        return False
    _paint_staged_frame(<Painter*>aligned(<uint8_t*>workspace), target, scene, room)
    return True


cdef void _paint_staged_frame(
    Painter* painter, const Target* target, const Scene* scene, int room
) noexcept nogil:
    """Each command gets strips that start at its own top."""
    cdef Box box, frame = target.clip
    cdef Strip* strip = &painter.strip
    cdef Py_ssize_t i
    choose_kernels(painter)
    painter.quads, painter.scratch_used, painter.layer_count = scene.quads, 0, 0
    strip[0] = Strip(NULL, 4 * room, 0, 0, room, ALPHA_BITS, &painter.cover[0])
    _clear_cover(painter, frame.right)
    for i in range(scene.count):
        box = overlap(&scene.commands[i], &frame)
        while not is_empty(&box):
            strip.top, strip.pixels = box.top, painter.staging + box.top * strip.pitch
            box.top = min(box.top + STRIP_HEIGHT, box.bottom)
            painter.bounds = Box(0, strip.top, frame.right, box.top)
            _draw(painter, &scene.commands[i])
    unstage(target, &frame, painter.staging, strip.pitch)


cdef inline int _staged_width(int width) noexcept nogil:
    """Whole groups, with room for one that starts at the last pixel."""
    return (width + 2 * GROUP - 1) & -GROUP


cdef inline void _clear_cover(Painter* painter, int width) noexcept nogil:
    memset(painter.cover, 0, (width + GROUP - 1) // GROUP * STRIP_HEIGHT)


cdef inline bint _replaces(
    const Operations* operations, const Command* command, const Box* box
) noexcept nogil:
    """Whether a command leaves nothing of what was in a box."""
    return (
        command.blend == BLEND_COPY and operations[command.kind].fills_bounds
        and command.left <= box.left and command.right >= box.right
        and command.top <= box.top and command.bottom >= box.bottom
    )


cdef void _paint_strip(
    Painter* painter, const Target* target, int n, Box bounds, const Bin* bin
) noexcept nogil:
    cdef Survey survey = _survey(&bounds, bin, painter.operations)
    cdef Strip* strip = &painter.strip
    cdef Py_ssize_t i, count = bin.count
    if is_empty(&survey.bounds):
        return
    cdef const Command* last = bin.commands[count - 1]
    cdef bint direct = target.direct and n == 1
    if direct:
        strip.pixels = target.pixels + bounds.top * target.pitch + 4 * bounds.left
        strip.pitch, strip.room = target.pitch, bounds.right - bounds.left
    elif n == 1 and _replaces(painter.operations, last, &bounds) and _write(target, last, &bounds):
        return
    else:
        bounds = _whole_pixels(survey.bounds, n)
        strip.room = _staged_width(bounds.right - bounds.left)
        strip.pixels, strip.pitch = painter.staging, 4 * strip.room
        if not survey.replaced:
            stage_samples(target, n, &bounds, strip.pixels, strip.pitch)
    strip.left, strip.top, strip.cover = bounds.left, bounds.top, painter.cover
    strip.fixed_alpha = 0 if target.format.has_alpha else ALPHA_BITS
    _clear_cover(painter, bounds.right - bounds.left)
    painter.bounds, painter.scratch_used, painter.layer_count = bounds, 0, 0

    if survey.crowded:
        for i in range(survey.first, _stack_from_top(painter, target, direct, bin, &survey)):
            _paint_beneath(painter, bin.commands[i])
        _paint_layers(painter, 0)
    else:
        for i in range(survey.first, count):
            if survey.sparse and direct and i + 1 < count:
                _prefetch_beneath(painter, bin.commands[i + 1])
            _draw(painter, bin.commands[i])

    if not direct:
        unstage_samples(target, n, &bounds, strip.pixels, strip.pitch)


cdef inline Box _whole_pixels(Box box, int n) noexcept nogil:
    return Box(
        round_down(box.left, n), round_down(box.top, n),
        round_down(box.right + n - 1, n), round_down(box.bottom + n - 1, n),
    )


cdef inline bint _write(const Target* target, const Command* last, const Box* box) noexcept nogil:
    """If the last command is all that shows, it may be able to do without staging."""
    cdef const Operations* kind = &operations_table()[last.kind]
    return kind.write != NULL and kind.write(target, last, box)


cdef inline Py_ssize_t _stack_from_top(
    Painter* painter, const Target* target, bint direct, const Bin* bin, const Survey* survey
) noexcept nogil:
    """The first sweep. Returns the lowest command that it reached."""
    cdef Box box = survey.bounds
    cdef Py_ssize_t stacked = bin.count
    # It touches no pixel, so it prefetches the frame's rows meanwhile: 1.25x on 10,000 discs.
    cdef int share = <int>min(area(&box) // (stacked - survey.first) + 1, MAX_FETCH)
    cdef int x = box.left, y = box.top if direct else box.bottom, end
    while stacked > survey.first and _can_stack(painter):
        stacked -= 1
        end = x + share
        while x < end and y < box.bottom:
            prefetch_to_write_later(target.pixels + y * target.pitch + 4 * x)
            x += CACHE_LINE // 4
            if x >= box.right:
                x, y, end = box.left, y + 1, end - x + box.left
        _stack(painter, bin.commands[stacked], bin.commands[stacked].hides)
    return stacked


cdef inline void _prefetch_beneath(const Painter* painter, const Command* command) noexcept nogil:
    """The processor cannot foresee a small sprite's short rows. This earns 1.3x where few lie."""
    cdef Box box = _local_box(painter, command)
    cdef uintptr_t line, row = <uintptr_t>painter.strip.pixels + box.top * painter.strip.pitch
    cdef int _
    if is_empty(&box) or box.right - box.left > SLICE_WIDTH:
        return
    for _ in range(box.top, box.bottom):
        # Rounded down by address, since a Surface's rows need not start on a cache line.
        line = (row + 4 * box.left) // CACHE_LINE * CACHE_LINE
        while line < row + 4 * box.right:
            prefetch_to_write_later(<const void*>line)
            line += CACHE_LINE
        row += painter.strip.pitch


cdef inline Survey _survey(
    const Box* strip, const Bin* bin, const Operations* operations
) noexcept nogil:
    cdef Box box, bounds = Box(strip.right, strip.bottom, strip.left, strip.top)
    cdef Py_ssize_t i, drawn = 0, first = 0
    cdef bint replaced = False, hiding = False, tiled = False
    cdef const Command* command
    cdef Survey survey
    for i in range(bin.count - 1, -1, -1):
        prefetch(bin.commands[max(i - SURVEY_LEAD, 0)])
        command = bin.commands[i]
        box = overlap(command, strip)
        if is_empty(&box):
            continue
        bounds = enclosing(bounds, box)
        if _replaces(operations, command, strip):
            first, replaced = i, True
            break
        drawn += area(&box)
        hiding |= command.hides
        tiled |= command.blend == BLEND_COPY and operations[command.kind].fills_bounds
    survey.bounds, survey.first, survey.replaced = bounds, first, replaced
    # The first sweep repays itself once each pixel is drawn 1.25 times on average.
    survey.crowded = hiding and 4 * drawn > 5 * area(&bounds)
    # The processor foresees tiles, which come in order. Where sprites pile up, most pixels have
    # been fetched for an earlier one.
    survey.sparse = not replaced and 4 * drawn < (3 if tiled else 6) * area(strip)
    return survey


cdef inline bint _can_stack(const Painter* painter) noexcept nogil:
    """There must be room for one more command, and still for one that is painted at once."""
    return (
        painter.layer_count + 2 * COMMAND_LAYERS <= MAX_LAYERS
        and painter.scratch_used + 2 * COMMAND_BYTES <= SCRATCH_BYTES
    )


cdef inline Box _local_box(const Painter* painter, const Command* command) noexcept nogil:
    cdef Box box = overlap(command, &painter.bounds)
    cdef int left = painter.bounds.left, top = painter.bounds.top
    return Box(box.left - left, box.top - top, box.right - left, box.bottom - top)


cdef inline void _stack(Painter* painter, const Command* command, bint hides) noexcept nogil:
    cdef Box box = _local_box(painter, command)
    if not is_empty(&box):
        painter.operations[command.kind].stack(painter, command, &box, hides)


cdef inline void _draw(Painter* painter, const Command* command) noexcept nogil:
    cdef Box box = _local_box(painter, command)
    if not is_empty(&box):
        painter.operations[command.kind].draw(painter, command, &box)


cdef inline void _paint_beneath(Painter* painter, const Command* command) noexcept nogil:
    """Paint what shows of a command that lies beneath every stacked layer."""
    cdef Py_ssize_t layer_count = painter.layer_count, scratch_used = painter.scratch_used
    _stack(painter, command, False)
    _paint_layers(painter, layer_count)
    painter.scratch_used = scratch_used


cdef inline void _paint_layers(Painter* painter, Py_ssize_t keep) noexcept nogil:
    """Paint and pop layers until `keep` are left."""
    cdef const Layer* layer
    while painter.layer_count > keep:
        painter.layer_count -= 1
        layer = &painter.layers[painter.layer_count]
        painter.operations[layer.command.kind].paint(painter, layer)
