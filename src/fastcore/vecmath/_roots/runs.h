/* The two commonest float32 jobs, where compilers choose slow instructions. Each function does the
 * leading elements that need no special care, and returns their number. */

/* Ranges of a float's top byte. The first is where floats.h can take inverse roots, and the second
 * begins at the first such byte above SMALLEST_SAFE_SUM's. */
enum { LOWEST_ROOT_BYTE = 0x01, LOWEST_SUM_BYTE = 0x0E, HIGHEST_BYTE = 0x7E };

FC_INLINE Floats approximate_lanes(Floats x, Method method, int steps, uint32_t magic) {
    Floats y = method == HARDWARE ? estimate_rsqrt(x) : minus_half_bits(magic, x);
    for (int step = 0; step < steps; step++) {
        if (method == TUNED && step == 0)
            y = mul_floats(
                mul_floats(y, splat_float((float)TUNED_GAIN)),
                sub_floats(splat_float((float)TUNED_OFFSET), mul_floats(mul_floats(x, y), y)));
        else
            y = refine_rsqrt(x, y);
    }
    return y;
}

FC_INLINE size_t approximate_run(const float *in, float *out, size_t count, Method method,
                                 int steps, uint32_t magic) {
    enum { GROUPS = 8 }; /* As many as stay in registers between the check and the work. */
    size_t done = 0;
    for (; done + GROUPS * FLOAT_LANES <= count; done += GROUPS * FLOAT_LANES) {
        Floats x[GROUPS];
        for (int i = 0; i < GROUPS; i++) x[i] = load_floats(in + done + i * FLOAT_LANES);
        if (!top_bytes_within(x, GROUPS, LOWEST_ROOT_BYTE, HIGHEST_BYTE)) break;
        for (int i = 0; i < GROUPS; i++)
            store_floats(out + done + i * FLOAT_LANES,
                         approximate_lanes(x[i], method, steps, magic));
    }
    return done;
}

FC_INLINE Floats squared_lengths(const float *in, int width) {
    Floats axes[4];
    load_axes(in, width, axes);
    Floats sums = mul_floats(axes[0], axes[0]);
    for (int k = 1; k < width; k++) sums = add_floats(sums, mul_floats(axes[k], axes[k]));
    return sums;
}

FC_INLINE size_t unit_run_with(const float *in, float *out, size_t count, int width) {
    enum { GROUPS = 4 }; /* Enough to keep the divider busy. */
    size_t done = 0;
    for (; done + GROUPS * FLOAT_LANES <= count; done += GROUPS * FLOAT_LANES) {
        Floats sums[GROUPS], lengths[GROUPS];
        for (int i = 0; i < GROUPS; i++) {
            sums[i] = squared_lengths(in + i * width * FLOAT_LANES, width);
            lengths[i] = sqrt_floats(sums[i]);
        }
        if (!top_bytes_within(sums, GROUPS, LOWEST_SUM_BYTE, HIGHEST_BYTE)) break;
        FC_UNROLLED
        for (int i = 0; i < GROUPS; i++) {
            FC_UNROLLED
            for (int part = 0; part < width; part++, in += FLOAT_LANES, out += FLOAT_LANES)
                store_floats(out,
                             div_floats(load_floats(in), repeat_for_axes(lengths[i], width, part)));
        }
    }
    return done;
}

/* Exact unit vectors. Repeating the lengths is faster than interleaving the results again. */
static size_t unit_run(const float *in, float *out, size_t count, size_t width) {
    switch (width) {
    case 2: return unit_run_with(in, out, count, 2);
    case 3: return unit_run_with(in, out, count, 3);
    case 4: return unit_run_with(in, out, count, 4);
    default: return 0;
    }
}
