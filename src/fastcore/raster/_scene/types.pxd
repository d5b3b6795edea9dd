"""The structures of types.h, which describes them, and arithmetic on boxes."""

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t


cdef extern from "fastcore/raster/_scene/types.h" nogil:
    const uint32_t WHITE, ALPHA_BITS

    enum:
        GROUP, STRIP_HEIGHT, STRIP_WIDTH, MAX_SPRITE_SIDE, MAX_SUPERSAMPLE, GLYPH_PADDING
        BLEND_OVER, BLEND_ADD, BLEND_MULTIPLY, BLEND_COPY
        FILTER_NEAREST, FILTER_BILINEAR, FILTER_SMOOTH
        KIND_FILL, KIND_BLIT, KIND_NEAREST, KIND_BILINEAR
        KIND_SMOOTH, KIND_CIRCLE, KIND_POLYGON, KIND_ORIENTED_BOX, KIND_STROKE, KIND_LABEL
        KIND_GRID_BLIT, KIND_GRID_NEAREST, KIND_GRID_AVERAGE
        KINDS

    ctypedef struct Box:
        int left, top, right, bottom

    ctypedef struct Cut:
        int by_u, by_v, limit

    ctypedef struct Image:
        uint32_t* texels
        uint8_t* visible
        uint8_t* solid
        int width, height, pitch
        bint opaque, has_solid, cutout
        int cut_count
        Cut[8] cuts
        void* owner

    ctypedef struct Edge:
        int first, last
        double x, slope

    ctypedef struct Affine:
        double x, y, cosine, sine, scale_x, scale_y

    ctypedef struct Disc:
        double x, y, radius, hole
        int left, top
        bint smooth

    ctypedef struct Outline:
        const double* points
        int count, left
        bint smooth
        double x, y, x_by_u, y_by_u, x_by_v, y_by_v, hole_u, hole_v

    ctypedef struct Stroke:
        Outline path
        double radius, hole

    ctypedef struct Glyph:
        const uint8_t* bytes
        int width, height, left, top

    ctypedef struct Letter:
        const Glyph* glyph
        int x
        bint overlaps

    ctypedef struct Label:
        const Letter* letters
        int count, x, y, samples

    ctypedef struct OrientedBox:
        int left, top

    ctypedef struct Corner:
        double x, y

    Corner corner_of(const Outline* outline, int i)

    ctypedef struct Quad:
        Edge[4] edges
        double x, y
        double u_by_x, u_by_y, v_by_x, v_by_y
        Affine affine
        Disc disc
        Outline outline
        OrientedBox oriented
        Stroke stroke
        Label label

    ctypedef struct Command:
        const Image* image
        const void* details
        int32_t x, y
        Py_ssize_t quad
        uint16_t left, top, right, bottom
        uint32_t tint
        uint8_t kind, blend, hides

    ctypedef struct Strip:
        uint8_t* pixels
        Py_ssize_t pitch
        int left, top, room
        uint32_t fixed_alpha
        uint8_t* cover


cdef enum:
    MAX_FRAME_SIDE = 65535  # A command's bounds have 16 bits.


cdef inline Box overlap(const Command* command, const Box* box) noexcept nogil:
    return Box(
        max(<int>command.left, box.left),
        max(<int>command.top, box.top),
        min(<int>command.right, box.right),
        min(<int>command.bottom, box.bottom),
    )


cdef inline bint is_empty(const Box* box) noexcept nogil:
    return (box.left >= box.right) | (box.top >= box.bottom)


cdef inline Py_ssize_t area(const Box* box) noexcept nogil:
    return <Py_ssize_t>(box.right - box.left) * (box.bottom - box.top)


cdef inline Box enclosing(Box a, Box b) noexcept nogil:
    return Box(
        min(a.left, b.left), min(a.top, b.top), max(a.right, b.right), max(a.bottom, b.bottom)
    )


cdef inline Box enlarged(Box box, int n) noexcept nogil:
    """From pixels to samples, of which a pixel has n by n."""
    return Box(n * box.left, n * box.top, n * box.right, n * box.bottom)


cdef inline int round_down(int samples, int n) noexcept nogil:
    """To whole pixels. Most frames are not supersampled, and are spared the division."""
    return samples if n == 1 else samples - samples % n
