#include "fastcore/raster/_paint/grey.h"

#include "fastcore/raster/_paint/samples.h"
#include "fastcore/raster/_paint/spans.h"
#include "fastcore/raster/_pixels/lumas.h"

FC_INLINE Box in_frame(const Command *command, const GreyTarget *target) {
    return (Box){command->left, command->top, within(target->width, command->left, command->right),
                 within(target->height, command->top, command->bottom)};
}

/* Whether each sprite is unfiltered and drawn over what is beneath, and they are not crowded. */
static int suits_grey(const GreyTarget *target, const Command *commands, ptrdiff_t count) {
    int64_t room = (int64_t)target->width * target->height;
    if (count < 2 || room > MAX_GREY_PIXELS || target->width > MAX_GREY_WIDTH) return 0;
    if (commands->kind != KIND_FILL && commands->kind != KIND_BLIT) return 0;
    for (const Command *command = commands + 1; command < commands + count; command++) {
        if (command->left >= target->width || command->top >= target->height) continue;
        if (command->kind != KIND_BLIT && command->kind != KIND_NEAREST) return 0;
        const int solid = command->image->opaque && command->tint >= ALPHA_BITS;
        if (command->blend != BLEND_OVER && !(command->blend == BLEND_COPY && solid)) return 0;
        const Box box = in_frame(command, target);
        room -= (box.right - box.left) * (box.bottom - box.top);
        if (room <= 0) return 0;
    }
    return 1;
}

static void start(GreyFrame *frame, const Command *background, int width, int height) {
    const int area = width * height;
    memset(frame->depths, 0, (size_t)area + RUN);
    memset(frame->lumas + area, 0, RUN * sizeof(uint16_t));
    if (background->kind == KIND_FILL) {
        const uint16_t fill = fine_luma(background->tint);
        for (int i = 0; i < area; i++) frame->lumas[i] = fill;
        return;
    }
    if (frame->background != background->image) {
        const Image *image = frame->background = background->image;
        for (int y = 0; y < height; y++) {
            const uint8_t *restrict row = (const uint8_t *)(image->texels + y * image->pitch);
            uint16_t *restrict lumas = frame->background_lumas + y * width;
            for (int x = 0; x < width; x++, row += 4) {
                lumas[x] = (uint16_t)(LUMA_BLUE * row[0] + LUMA_GREEN * row[1] + LUMA_RED * row[2]);
            }
        }
    }
    memcpy(frame->lumas, frame->background_lumas, area * sizeof(uint16_t));
}

static_assert((MAX_DEPTH & (MAX_DEPTH + 1)) == 0, "a greater depth must have a higher bit");

FC_INLINE int is_shallow(const uint8_t seen[RUN]) {
    uint64_t halves[2];
    memcpy(halves, seen, RUN);
    return !((halves[0] | halves[1]) & ~(MAX_DEPTH * UINT64_C(0x0101010101010101)));
}

FC_INLINE void tint_runs(uint32_t *texels, int runs, uint32_t tint) {
    for (int i = 0; tint != WHITE && i < runs * RUN; i += GROUP) {
        wide_store(texels + i, mul255(wide_load(texels + i), wide_splat32(tint)));
    }
}

/* This and `paint_quad` return whether every depth is still allowed. */
static int paint_blit(GreyFrame *frame, int width, Box box, const Command *command) {
    const Image *image = command->image;
    const ptrdiff_t pitch = image->pitch;
    /* The margin after a narrow image is less than a run. */
    const int copies = command->tint != WHITE || image->width < GROUP;
    uint8_t seen[RUN] = {0};
    for (int x = box.left; x < box.right; x += RUN) {
        const int count = within(box.right - x, 0, RUN), end = box.bottom * width + x;
        const uint32_t *texels = image->texels + (box.top - command->y) * pitch + (x - command->x);
        int at = box.top * width + x;
        for (; copies && at < end; at += width, texels += pitch) {
            uint32_t run[RUN];
            wide_store(run, wide_load(texels));
            wide_store(run + GROUP, wide_load(count > GROUP ? texels + GROUP : texels));
            tint_runs(run, 1, command->tint);
            blend_lumas(frame->lumas + at, frame->depths + at, seen, run, count);
        }
        for (; at < end; at += width, texels += pitch) {
            blend_lumas(frame->lumas + at, frame->depths + at, seen, texels, count);
        }
    }
    return is_shallow(seen);
}

/* Where a quad starts in each row of a box no taller than a strip, and how many pixels it has
 * there, which may be negative. Returns the most. */
FC_INLINE int measure_rows(Box box, const Quad *quad, int16_t *starts, int16_t *lengths) {
    const Strip strip = {.top = box.top};
    const Box part = {box.left, 0, box.right, box.bottom - box.top};
    const int16_t left = (int16_t)box.left, right = (int16_t)box.right;
    int16_t ends[STRIP_HEIGHT], longest = 0;
    find_spans(&strip, &part, quad, starts, ends);
    for (int y = 0; y < STRIP_HEIGHT; y++) {
        starts[y] = starts[y] > left ? starts[y] : left;
        lengths[y] = (int16_t)((ends[y] < right ? ends[y] : right) - starts[y]);
        longest = lengths[y] > longest ? lengths[y] : longest;
    }
    return longest;
}

/* Runs start at each row's own first pixel. All the first runs are painted, then the second. */
static int paint_quad(GreyFrame *frame, int width, Box box, const Command *command,
                      const Quad *quad) {
    const Image image = {.texels = command->image->texels,
                         .width = command->image->width,
                         .height = command->image->height,
                         .pitch = command->image->pitch};
    uint32_t u_by_x[MAX_GREY_WIDTH + RUN], v_by_x[MAX_GREY_WIDTH + RUN];
    uint32_t u_by_y[STRIP_HEIGHT], v_by_y[STRIP_HEIGHT], samples[RUN * STRIP_HEIGHT];
    int16_t starts[STRIP_HEIGHT], lengths[STRIP_HEIGHT];
    Taps taps[2 * STRIP_HEIGHT];
    uint8_t seen[RUN] = {0};
    /* A run may reach past the tabulated columns. Those pixels are clamped, and then ignored. */
    const int across = box.right - box.left;
    memset(u_by_x + across, 0, RUN * sizeof(uint32_t));
    memset(v_by_x + across, 0, RUN * sizeof(uint32_t));
    tabulate(u_by_x, v_by_x, 0, across, box.left, quad->x, quad->u_by_x, quad->v_by_x);
    for (int top = box.top; top < box.bottom; top += STRIP_HEIGHT) {
        const int height = within(box.bottom - top, 0, STRIP_HEIGHT);
        const Box part = {box.left, top, box.right, top + height};
        const int longest = measure_rows(part, quad, starts, lengths);
        tabulate(u_by_y, v_by_y, 0, height, top, quad->y, quad->u_by_y, quad->v_by_y);
        for (int done = 0; done < longest; done += RUN) {
            int rows[STRIP_HEIGHT], count = 0;
            for (int y = 0; y < height; y++) rows[count] = y, count += lengths[y] > done;
            for (int i = 0; i < count; i++) {
                const int y = rows[i], x = starts[y] + done - box.left;
                for (int j = 0; j < 2; j++) {
                    const Coordinates u = {u_by_x + x + GROUP * j, u_by_y[y]};
                    const Coordinates v = {v_by_x + x + GROUP * j, v_by_y[y]};
                    nearest_taps(&image, u, v, taps + 2 * i + j);
                }
            }
            for (int i = 0; i < 2 * count; i++) {
                gather(image.texels, taps[i].indices, samples + GROUP * i);
            }
            tint_runs(samples, count, command->tint);
            for (int i = 0; i < count; i++) {
                const int y = rows[i], at = (top + y) * width + starts[y] + done;
                blend_lumas(frame->lumas + at, frame->depths + at, seen, samples + RUN * i,
                            within(lengths[y] - done, 0, RUN));
            }
        }
    }
    return is_shallow(seen);
}

FC_INLINE void round_lumas(uint8_t *restrict to, ptrdiff_t step, const uint16_t *restrict lumas,
                           int count) {
    for (int x = 0; x < count; x++) to[x * step] = (uint8_t)((uint16_t)(lumas[x] + 128) >> 8);
}

static void finish(const GreyFrame *frame, GreyTarget to) {
    if (to.step == 1 && to.pitch == to.width) {
        round_lumas(to.pixels, 1, frame->lumas, to.width * to.height);
        return;
    }
    for (int y = 0; y < to.height; y++) {
        round_lumas(to.pixels + y * to.pitch, to.step, frame->lumas + y * to.width, to.width);
    }
}

static int paint(GreyFrame *frame, const GreyTarget *target, const Command *commands,
                 ptrdiff_t count, const Quad *quads) {
    const int width = target->width;
    if (!suits_grey(target, commands, count)) return 0;
    start(frame, commands, width, target->height);
    for (const Command *command = commands + 1; command < commands + count; command++) {
        const Box box = in_frame(command, target);
        if (box.left == box.right || box.top == box.bottom) continue;
        const int shallow = command->kind == KIND_BLIT
                                ? paint_blit(frame, width, box, command)
                                : paint_quad(frame, width, box, command, quads + command->quad);
        if (!shallow) return 0;
    }
    finish(frame, *target);
    return 1;
}

const GreyKernels FC_PER_ISA(grey_kernels) = {paint};
