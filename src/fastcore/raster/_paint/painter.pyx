# distutils: sources = src/fastcore/raster/_paint/blit.c src/fastcore/raster/_paint/quad.c
"""Paints one region's bin, a strip at a time, skipping what later commands hide.

A first sweep goes from the last command to the first. It keeps a bit for each pixel that something
opaque covers, and stacks what still shows of each command as a layer. A second sweep paints
the layers in order. If the stack fills, the commands not yet reached are painted first, singly.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t, uintptr_t
from libc.string cimport memset

from fastcore.raster._paint.blit cimport BlitKernels, blit_kernels
from fastcore.raster._paint.quad cimport Groups, QuadKernels, quad_kernels
from fastcore.raster._scene.types cimport (
    ALPHA_BITS,
    BLEND_COPY,
    GROUP,
    SHAPE_BLIT,
    SHAPE_FILL,
    STRIP_HEIGHT,
    STRIP_WIDTH,
    Box,
    Command,
    Quad,
    Strip,
    area,
    is_empty,
    overlap,
)
from fastcore.raster._targets.target cimport Target, stage, unstage
from fastcore.runtime._native.hints cimport CACHE_LINE, prefetch, prefetch_to_write_later
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef enum:
    STRIP_GROUPS = STRIP_WIDTH // GROUP * STRIP_HEIGHT
    # Staged rows are padded, so that a column of pixels does not fall in one cache set.
    STAGING_BYTES = (4 * STRIP_WIDTH + CACHE_LINE) * STRIP_HEIGHT
    # A wide blit is cut into slices, whose rows are hidden or transparent more often than its own.
    SLICE_WIDTH = 128
    MAX_LAYERS = 2048
    NARROW = 32  # Pixels. A quad no wider than this starts its groups at its own left edge.
    MAX_FETCH = 512  # Pixels; many more at once would stall.
    # A group takes a byte of mask, two of place and four for each of its samples.
    MAX_LAYER_BYTES = (1 + 2 + 4 * GROUP) * STRIP_GROUPS + 2 * CACHE_LINE
    SCRATCH_BYTES = 5 * MAX_LAYER_BYTES


# What shows of a command: some rows of a box for a blit, and some groups for a quad.
cdef struct Layer:
    const Command* command
    Box box
    uint32_t rows
    Groups groups


cdef struct Painter:
    uint8_t[STRIP_GROUPS] cover
    uint8_t[STAGING_BYTES] staging
    uint8_t[SCRATCH_BYTES] scratch
    Layer[MAX_LAYERS] layers
    Py_ssize_t scratch_used, layer_count
    Strip strip
    Box bounds
    const Quad* quads
    const BlitKernels* blit
    const QuadKernels* quad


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
    void* workspace, const Target* target, Box region, const Bin* bin
) noexcept nogil:
    cdef Painter* painter = <Painter*>_aligned(<uint8_t*>workspace)
    region = Box(
        max(region.left, target.clip.left),
        max(region.top, target.clip.top),
        min(region.right, target.clip.right),
        min(region.bottom, target.clip.bottom),
    )
    cdef int left, top = region.top, right, bottom
    painter.quads = bin.quads
    painter.blit, painter.quad = blit_kernels(isa_in_use()), quad_kernels(isa_in_use())
    while top < region.bottom:
        left, bottom = region.left, min(top + STRIP_HEIGHT, region.bottom)
        while left < region.right:
            right = min(left + STRIP_WIDTH, region.right)
            _paint_strip(painter, target, Box(left, top, right, bottom), bin)
            left = right
        top = bottom


cdef void _paint_strip(
    Painter* painter, const Target* target, Box bounds, const Bin* bin
) noexcept nogil:
    cdef Survey survey = _survey(&bounds, bin)
    cdef Strip* strip = &painter.strip
    cdef Py_ssize_t i, stacked = bin.count
    if is_empty(&survey.bounds):
        return
    if target.direct:
        strip.pixels = target.pixels + bounds.top * target.pitch + 4 * bounds.left
        strip.pitch, strip.room = target.pitch, bounds.right - bounds.left
    else:
        bounds = survey.bounds
        strip.room = (bounds.right - bounds.left + 2 * GROUP - 1) & -GROUP
        strip.pixels, strip.pitch = painter.staging, 4 * strip.room
        if not survey.replaced:
            stage(target, &bounds, strip.pixels, strip.pitch)
    strip.left, strip.top, strip.cover = bounds.left, bounds.top, painter.cover
    strip.fixed_alpha = 0 if target.format.has_alpha else ALPHA_BITS
    memset(strip.cover, 0, (bounds.right - bounds.left + GROUP - 1) // GROUP * STRIP_HEIGHT)
    painter.bounds, painter.scratch_used, painter.layer_count = bounds, 0, 0

    if survey.crowded:
        stacked = _stack_from_top(painter, target, bin, &survey)
    if survey.sparse and target.direct:
        for i in range(survey.first, stacked):
            if i + 1 < stacked:
                _prefetch_beneath(painter, bin.commands[i + 1])
            _paint_now(painter, bin.commands[i], survey.crowded)
    else:  # A test inside one shared loop would slow a frame of tiles.
        for i in range(survey.first, stacked):
            _paint_now(painter, bin.commands[i], survey.crowded)
    _paint_layers(painter, 0)

    if not target.direct:
        unstage(target, &bounds, strip.pixels, strip.pitch)


cdef inline Py_ssize_t _stack_from_top(
    Painter* painter, const Target* target, const Bin* bin, const Survey* survey
) noexcept nogil:
    """The first sweep. Returns the lowest command that it reached."""
    cdef Box box = survey.bounds
    cdef Py_ssize_t stacked = bin.count
    # This sweep touches no pixel, so it fetches the frame's rows meanwhile, a piece a command.
    cdef int piece = <int>min(area(&box) // (stacked - survey.first) + 1, MAX_FETCH)
    cdef int x = box.left, y = box.top if target.direct else box.bottom, end
    while stacked > survey.first and _can_stack(painter, bin.commands[stacked - 1]):
        stacked -= 1
        end = x + piece
        while x < end and y < box.bottom:
            prefetch_to_write_later(target.pixels + y * target.pitch + 4 * x)
            x += CACHE_LINE // 4
            if x >= box.right:
                x, y, end = box.left, y + 1, end - x + box.left
        if stacked and bin.commands[stacked - 1].shape > SHAPE_BLIT:
            _prefetch_quad(&bin.quads[bin.commands[stacked - 1].quad])
        _stack(painter, bin.commands[stacked], True)
    return stacked


cdef inline void _prefetch_beneath(const Painter* painter, const Command* command) noexcept nogil:
    """A small sprite's rows are too short and too far apart for the processor to foresee."""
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


cdef inline void _prefetch_quad(const Quad* quad) noexcept nogil:
    cdef size_t line
    for line in range(sizeof(Quad) // CACHE_LINE + 1):
        prefetch(<const char*>quad + line * CACHE_LINE)


cdef inline Survey _survey(const Box* strip, const Bin* bin) noexcept nogil:
    cdef Box box, bounds = Box(strip.right, strip.bottom, strip.left, strip.top)
    cdef Py_ssize_t i, drawn = 0, first = 0
    cdef bint replaced = False, hiding = False
    cdef const Command* command
    cdef Survey survey
    for i in range(bin.count - 1, -1, -1):
        command = bin.commands[i]
        box = overlap(command, strip)
        if is_empty(&box):
            continue
        bounds = Box(
            min(bounds.left, box.left),
            min(bounds.top, box.top),
            max(bounds.right, box.right),
            max(bounds.bottom, box.bottom),
        )
        if command.blend == BLEND_COPY and command.shape <= SHAPE_BLIT:
            if area(&box) == area(strip):
                first, replaced = i, True
                break
        drawn += area(&box)
        hiding |= command.hides
    survey.bounds, survey.first, survey.replaced = bounds, first, replaced
    # The first sweep repays itself once each pixel is drawn 1.25 times on average.
    survey.crowded = hiding and 4 * drawn > 5 * area(&bounds)
    # From three quarters of the strip up, most pixels have been fetched for an earlier command.
    survey.sparse = not replaced and 4 * drawn < 3 * area(strip)
    return survey


cdef inline bint _can_stack(const Painter* painter, const Command* command) noexcept nogil:
    """There must be room for this command, and still for one that is painted at once."""
    return (
        command.shape != SHAPE_FILL
        and painter.layer_count + 2 * (STRIP_WIDTH // SLICE_WIDTH) <= MAX_LAYERS
        and painter.scratch_used + 2 * MAX_LAYER_BYTES <= SCRATCH_BYTES
    )


cdef inline Box _local_box(const Painter* painter, const Command* command) noexcept nogil:
    cdef Box box = overlap(command, &painter.bounds)
    cdef int left = painter.bounds.left, top = painter.bounds.top
    return Box(box.left - left, box.top - top, box.right - left, box.bottom - top)


cdef inline void _stack(Painter* painter, const Command* command, bint may_hide) noexcept nogil:
    cdef Box box = _local_box(painter, command)
    if is_empty(&box):
        return
    if command.shape == SHAPE_BLIT:
        _stack_blit(painter, command, &box, may_hide and command.hides)
    else:
        _stack_quad(painter, command, &box, may_hide and command.hides)


cdef inline void _stack_blit(
    Painter* painter, const Command* command, const Box* box, bint hides
) noexcept nogil:
    cdef Layer* layer
    cdef int left = box.left
    while left < box.right:
        layer = &painter.layers[painter.layer_count]
        layer.command = command
        layer.box = Box(left, box.top, min(left + SLICE_WIDTH, box.right), box.bottom)
        layer.rows = painter.blit.expose(&painter.strip, &layer.box, command, hides)
        painter.layer_count += layer.rows != 0
        left += SLICE_WIDTH


cdef void _stack_quad(
    Painter* painter, const Command* command, const Box* box, bint hides
) noexcept nogil:
    cdef Layer* layer = &painter.layers[painter.layer_count]
    cdef Groups* groups = &layer.groups
    cdef const Quad* quad = &painter.quads[command.quad]
    cdef int columns = (box.right - 1) // GROUP - box.left // GROUP + 1
    # In the scratch come the masks, then the places, and then the samples.
    groups.masks = &painter.scratch[painter.scratch_used]
    groups.places = <uint16_t*>(groups.masks + columns * STRIP_HEIGHT)
    painter.quad.expose(&painter.strip, box, command, quad, groups)
    if groups.count == 0:
        return
    groups.samples = <uint32_t*>_aligned(<uint8_t*>(groups.places + groups.count))
    painter.quad.sample(&painter.strip, box, command, quad, groups)
    if hides:
        painter.quad.hide(&painter.strip, command, groups)
    layer.command = command
    painter.layer_count += 1
    painter.scratch_used = <uint8_t*>(groups.samples + groups.count * GROUP) - painter.scratch


cdef inline void _paint_now(Painter* painter, const Command* command, bint covered) noexcept nogil:
    """Paint a command that lies beneath every stacked layer."""
    cdef Box box = _local_box(painter, command)
    cdef Py_ssize_t layer_count = painter.layer_count, scratch_used = painter.scratch_used
    cdef uint64_t one = 1
    if is_empty(&box):
        return
    if command.shape == SHAPE_FILL:
        painter.blit.fill(&painter.strip, &box, command.tint)
    elif command.shape == SHAPE_BLIT and not covered:
        painter.blit.paint(
            &painter.strip, &box, command, <uint32_t>((one << box.bottom) - (one << box.top))
        )
    else:
        if covered or box.right - box.left > NARROW:
            _stack(painter, command, False)
            _paint_layers(painter, layer_count)
        else:
            _paint_narrow_quad(painter, command, box)
        painter.scratch_used = scratch_used


cdef inline void _paint_narrow_quad(
    Painter* painter, const Command* command, Box box
) noexcept nogil:
    """With no cover to line up with, groups start at the quad's left, and fewer are needed."""
    cdef Strip whole = painter.strip
    painter.strip.pixels += 4 * box.left
    painter.strip.left += box.left
    painter.strip.room -= box.left
    box.left, box.right = 0, box.right - box.left
    _stack_quad(painter, command, &box, False)
    _paint_layers(painter, 0)
    painter.strip = whole


cdef inline void _paint_layers(Painter* painter, Py_ssize_t keep) noexcept nogil:
    """Paint and pop layers until `keep` are left."""
    cdef const Layer* layer
    while painter.layer_count > keep:
        painter.layer_count -= 1
        layer = &painter.layers[painter.layer_count]
        if layer.command.shape == SHAPE_BLIT:
            painter.blit.paint(&painter.strip, &layer.box, layer.command, layer.rows)
        else:
            painter.quad.paint(&painter.strip, layer.command, &layer.groups)


cdef inline uint8_t* _aligned(uint8_t* address) noexcept nogil:
    return address + (0 - <uintptr_t>address) % CACHE_LINE
