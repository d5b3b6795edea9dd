"""A thread's state while it paints a strip, and what each kind of command must provide."""

from libc.stdint cimport uint8_t, uint32_t, uintptr_t

from fastcore.raster._paint.blit cimport BlitKernels
from fastcore.raster._paint.quad cimport Groups, QuadKernels
from fastcore.raster._scene.types cimport (
    GROUP,
    STRIP_HEIGHT,
    STRIP_WIDTH,
    Box,
    Command,
    Quad,
    Strip,
)
from fastcore.raster._targets.target cimport Target
from fastcore.runtime._native.hints cimport CACHE_LINE


cdef enum:
    STRIP_GROUPS = STRIP_WIDTH // GROUP * STRIP_HEIGHT
    # Staged rows are padded, so that a column of pixels does not fall in one cache set.
    STAGING_BYTES = (4 * STRIP_WIDTH + CACHE_LINE) * STRIP_HEIGHT
    # A wide blit is cut into slices, whose rows are hidden or transparent more often than its own.
    # That earns 1.3x on discs of 400 pixels.
    SLICE_WIDTH = 128
    MAX_LAYERS = 2048
    # An operation may count on this many free layers, and on this much free scratch. A group takes
    # a byte of mask and two of id, and each pixel four bytes of sample and one of coverage.
    COMMAND_LAYERS = STRIP_WIDTH // SLICE_WIDTH
    COMMAND_BYTES = (1 + 2 + 5 * GROUP) * STRIP_GROUPS + 2 * CACHE_LINE
    SCRATCH_BYTES = 5 * COMMAND_BYTES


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
    const Operations* operations
    const Quad* quads
    const BlitKernels* blit
    const QuadKernels* quad


# One kind of command. A box is a command's part of the strip, and is never empty.
cdef struct Operations:
    # Paints at once, whatever the cover says.
    void (*draw)(Painter* painter, const Command* command, const Box* box) noexcept nogil
    # Pushes what shows through the cover as layers. With `hides`, it may add to the cover.
    void (*stack)(
        Painter* painter, const Command* command, const Box* box, bint hides
    ) noexcept nogil
    void (*paint)(Painter* painter, const Layer* layer) noexcept nogil
    int pixel_cost  # The work of a pixel in the bounds. Its unit, a blitted pixel, is 0.25 ns.
    bint fills_bounds  # Whether BLEND_COPY replaces every pixel in the bounds.
    bint has_quad  # Whether the command's `quad` is an index among the scene's quads.
    # The work in a box that its area does not account for, or NULL. It needs `has_quad`.
    Py_ssize_t (*more_work)(const Command* command, const Quad* quad, const Box* box) noexcept nogil
    # Copies a box of the frame straight to a target that is not direct, or returns False if it does
    # not know the format. It may be NULL.
    bint (*write)(const Target* target, const Command* command, const Box* box) noexcept nogil


cdef inline uint8_t* aligned(uint8_t* address) noexcept nogil:
    return address + (0 - <uintptr_t>address) % CACHE_LINE


cdef inline uint8_t* free_scratch(Painter* painter) noexcept nogil:
    return &painter.scratch[painter.scratch_used]
