/* What the Cython modules and the C kernels share. `types.pxd` declares the same to Cython.
 *
 * A pixel is a little-endian uint32 of premultiplied B, G, R, A: the order of pygame's display.
 */
#ifndef FASTCORE_RASTER_TYPES_H
#define FASTCORE_RASTER_TYPES_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "fastcore/runtime/_simd/dispatch.h"

#define WHITE 0xFFFFFFFFu
#define ALPHA_BITS 0xFF000000u

enum {
    /* Loops take this many groups at a time, so that their chains of operations interleave. */
    BUNDLE = 4,
    GROUP = 8,         /* Pixels in a vector. A mask has a byte for each such group. */
    STRIP_HEIGHT = 32, /* Bytes in a vector: it holds the mask of a strip's column of groups. */
    STRIP_WIDTH = 2048,
    MAX_SUPERSAMPLE = 8,
    GLYPH_PADDING = 32,
    /* A texel coordinate has 15 bits, and may overshoot before its clamp. */
    MAX_SPRITE_SIDE = 32000
};

static_assert(GROUP == 8, "a group's mask is one byte");
static_assert(STRIP_HEIGHT == 32, "a set of a strip's rows is one uint32_t");
static_assert(BUNDLE * GROUP == 32, "a set of a bundle's pixels is one uint32_t");
static_assert(STRIP_WIDTH / GROUP * STRIP_HEIGHT <= UINT16_MAX, "a group's id is a uint16_t");
static_assert(STRIP_WIDTH <= INT16_MAX, "the ends of a row's span are int16_t");

/* No command has BLEND_CUTOUT. It is a blit's shortcut for BLEND_OVER, where the image allows. */
typedef enum { BLEND_OVER, BLEND_ADD, BLEND_MULTIPLY, BLEND_COPY, BLEND_CUTOUT } Blend;
typedef enum { FILTER_NEAREST, FILTER_BILINEAR, FILTER_SMOOTH } Filter;

/* Each has a row of operations in _paint/operations.pyx. Their order means nothing. */
typedef enum {
    KIND_FILL,
    KIND_BLIT,
    KIND_NEAREST,
    KIND_BILINEAR,
    KIND_SMOOTH,
    KIND_CIRCLE,
    KIND_POLYGON,
    KIND_ORIENTED_BOX,
    KIND_STROKE,
    KIND_LABEL,
    KIND_GRID_BLIT,
    KIND_GRID_NEAREST,
    KIND_GRID_AVERAGE,
    KINDS
} Kind;

/* `right` and `bottom` are exclusive. */
typedef struct {
    int left, top, right, bottom;
} Box;

/* A sprite is transparent where `by_u * u + by_v * v`, in texels, exceeds `limit`. */
typedef struct {
    int by_u, by_v, limit;
} Cut;

/* A sprite's pixels. Kernels read, and then ignore, a group before the texels, a row and a group
 * after them, and a column and a vector on either side of the masks. */
typedef struct {
    uint32_t *texels; /* A region points into its sheet's, but has masks of its own. */
    /* Bit x % 8 of byte [x / 8 * height + y] is set where alpha is not 0, and where it is 255. */
    uint8_t *visible, *solid;
    int width, height;
    int pitch; /* In texels, from one row to the next. It has 15 bits. */
    int opaque, has_solid;
    int cutout; /* Whether every alpha is known to be 0 or 255. */
    int cut_count;
    Cut cuts[8]; /* Transparent sides and corners. */
    void *owner; /* The Sprite that must live for as long as a command points here. */
} Image;

/* A side of a sprite's outline. It crosses the centres of the rows from `first` up to `last`. */
typedef struct {
    int first, last;
    double x, slope; /* The crossing in row `first`, less half a pixel, and its change a row. */
} Edge;

/* The affine transform that places a smooth sprite. */
typedef struct {
    double x, y; /* The corner at which texel coordinates are 0. */
    double cosine, sine, scale_x, scale_y;
} Affine;

typedef struct {
    double x, y, radius;
    double hole;   /* The radius of what is left out, or 0. */
    int left, top; /* Of the bounds, before any clip. */
    int smooth;
} Disc;

/* A polygon, and how its own coordinates, u and v, map to the frame's. */
typedef struct {
    const double *points; /* u and v by turns. Whoever queues the command keeps them alive. */
    int count;
    int left; /* Of the bounds, before any clip. */
    int smooth;
    double x, y, x_by_u, y_by_u, x_by_v, y_by_v;
    double hole_u, hole_v; /* Unless these are 0, the polygon scaled by them is left out. */
} Outline;

/* All that lies within `radius` of a path. A smooth one that stays at a point may have a hole. */
typedef struct {
    Outline path;
    double radius, hole;
} Stroke;

/* A character's coverage. Each row of bytes is followed by GLYPH_PADDING zeros. */
typedef struct {
    const uint8_t *bytes;
    int width, height;
    int left, top; /* From the pen, and from the top of the line. */
} Glyph;

/* A glyph in a line. */
typedef struct {
    const Glyph *glyph;
    int x;        /* Of its first column. */
    int overlaps; /* Whether an earlier glyph reaches that column or a later one. */
} Letter;

/* A line of text. Whoever queues the command keeps the letters alive. */
typedef struct {
    const Letter *letters;
    int count;
    int x, y;    /* The corner of its box, in pixels even where the bounds count samples. */
    int samples; /* Along a pixel's side. */
} Label;

/* A small quadrilateral: see oriented_box.h. A pixel's depth inside a side runs from -1, where it
 * starts to be covered, to 1, where it is covered whole. Depths here are in 8.24 fixed point. */
enum { MAX_BOX_SIDE = 48 };
typedef struct {
    int32_t at_corner[4], by_x[4], by_y[4];
    int32_t knees[4]; /* The depth up to which coverage is linear, as a fraction of 2^15. */
    int left, top;    /* The corner's pixel. */
} OrientedBox;

static_assert(2 * (MAX_BOX_SIDE + GROUP) < 128, "a depth's whole part has 8 bits");

/* Where a command lies, if its bounds do not tell. */
typedef union {
    struct { /* A sprite that is turned or scaled, with the nearest or bilinear filter. */
        Edge edges[4];
        double x, y; /* The snapped corner at which texel coordinates are 0. */
        double u_by_x, u_by_y, v_by_x, v_by_y; /* Texels per pixel, times 65536. */
    };
    Affine affine;
    Disc disc;
    Outline outline;
    OrientedBox oriented;
    Stroke stroke;
    Label label;
} Quad;

typedef struct {
    double x, y;
} Corner;

/* To 1/256 pixel, as a sprite's corners are. The limit also replaces NaN. */
static inline double snapped(double position) {
    const double limit = 1e18;
    position = position > -limit ? position : -limit;
    return floor((position < limit ? position : limit) * 256 + 0.5001) / 256;
}

static inline Corner corner_of(const Outline *outline, int i) {
    const double u = outline->points[2 * i], v = outline->points[2 * i + 1];
    const Corner corner = {snapped(outline->x + (u * outline->x_by_u + v * outline->x_by_v)),
                           snapped(outline->y + (u * outline->y_by_u + v * outline->y_by_v))};
    return corner;
}

typedef struct {
    union {
        const Image *image;
        const void *details; /* For a kind that is no sprite. Whoever queues it keeps them alive. */
    };
    union {
        struct {
            int32_t x, y; /* A blit's top left pixel. */
        };
        ptrdiff_t quad; /* For a sprite that is no blit, or a shape: its index among the quads. */
    };
    uint16_t left, top, right, bottom; /* Clipped bounds. */
    uint32_t tint;                     /* Premultiplied. For a fill, its colour. */
    uint8_t kind, blend;
    uint8_t hides; /* Whether any of its pixels may owe nothing to what is beneath. */
} Command;

static_assert(sizeof(Command) <= 32 && sizeof(Quad) <= 144, "the manual states a queue's memory");
static_assert(sizeof(Command) % sizeof(void *) == 0 && sizeof(Quad) % sizeof(void *) == 0,
              "a batch lays commands, quads and pointers end to end");

/* The part of a frame that is being painted. Boxes passed with it are relative to its corner. */
typedef struct {
    uint8_t *pixels;
    ptrdiff_t pitch;
    int left, top;
    int room;             /* How many pixels of each row may be touched. */
    uint32_t fixed_alpha; /* ALPHA_BITS if the frame is opaque whatever its fourth bytes hold. */
    /* Bit x % 8 of byte [x / 8 * STRIP_HEIGHT + y] is set where a later command hides the pixel. */
    uint8_t *cover;
} Strip;

#endif
