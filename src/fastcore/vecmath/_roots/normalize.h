/* Unit vectors in one precision. See precision.h. */

/* Eight interleaved sums, then the rest in order: every instruction set can follow that. */
FC_INLINE real NAME(sum_in_lanes)(const real *vector, size_t width) {
    real sum = 0;
    size_t k = 0;
    if (width >= 8) {
        real lanes[8] = {0};
        for (; k + 8 <= width; k += 8)
            for (int lane = 0; lane < 8; lane++) lanes[lane] += vector[k + lane] * vector[k + lane];
        for (int lane = 0; lane < 8; lane++) sum += lanes[lane];
    }
    for (; k < width; k++) sum += vector[k] * vector[k];
    return sum;
}

/* Halving makes rounding errors grow only with the logarithm of the width. */
static real NAME(sum_in_halves)(const real *vector, size_t width) {
    if (width <= 256) return NAME(sum_in_lanes)(vector, width);
    size_t half = width / 16 * 8;
    return NAME(sum_in_halves)(vector, half) + NAME(sum_in_halves)(vector + half, width - half);
}

FC_INLINE real NAME(sum_of_squares)(const real *vector, size_t width) {
    return width < 8 ? NAME(sum_in_lanes)(vector, width) : NAME(sum_in_halves)(vector, width);
}

/* False if the sum overflowed, is NaN, or is so small that its squares lost bits. */
FC_INLINE int NAME(is_safe)(real sum) {
    word smallest = NAME(to_bits)(SMALLEST_SAFE_SUM);
    return (word)(NAME(to_bits)(sum) - smallest) < INFINITE - smallest;
}

FC_INLINE void NAME(divide)(const real *in, real *out, size_t width, real length) {
    FC_INDEPENDENT
    for (size_t k = 0; k < width; k++) out[k] = in[k] / length;
}

FC_INLINE void NAME(multiply)(const real *in, real *out, size_t width, real factor) {
    FC_INDEPENDENT
    for (size_t k = 0; k < width; k++) out[k] = in[k] * factor;
}

/* One vector of any length, in place. A power of two first brings its largest component near 1. */
static void NAME(normalize_any)(real *vector, size_t width, Recipe recipe) {
    word largest = 0;
    for (size_t k = 0; k < width; k++) {
        word magnitude = (word)(NAME(to_bits)(vector[k]) << 1) >> 1;
        largest = magnitude > largest ? magnitude : largest;
    }
    if (!largest) return;
    int exponent = 0;
    if (largest < INFINITE) frexp(NAME(from_bits)(largest), &exponent);
    for (size_t k = 0; k < width; k++) vector[k] = (real)ldexp(vector[k], -exponent);
    real sum = NAME(sum_of_squares)(vector, width), factor;
    if (NAME(is_exact)(recipe)) {
        NAME(divide)(vector, vector, width, SQRT(sum));
    } else {
        NAME(rsqrt)(&sum, &factor, 1, recipe);
        NAME(multiply)(vector, vector, width, factor);
    }
}

/* Up to BLOCK vectors. One whose sum is unsafe is scaled by 1 with the others, and mended after. */
FC_INLINE void NAME(normalize_block)(const real *in, real *out, size_t count, size_t width,
                                     Recipe recipe) {
    real sums[BLOCK], factors[BLOCK];
    word any_unsafe = 0;
    if (NAME(is_exact)(recipe)) {
        /* In one loop, the sums cost nothing while the divider works. */
        FC_INDEPENDENT
        for (size_t i = 0; i < count; i++) {
            real sum = sums[i] = NAME(sum_of_squares)(in + i * width, width);
            any_unsafe |= !NAME(is_safe)(sum);
            real length = SQRT(NAME(choose)(NAME(is_safe)(sum), sum, 1));
            NAME(divide)(in + i * width, out + i * width, width, length);
        }
    } else {
        for (size_t i = 0; i < count; i++) sums[i] = NAME(sum_of_squares)(in + i * width, width);
        NAME(rsqrt)(sums, factors, count, recipe);
        FC_INDEPENDENT
        for (size_t i = 0; i < count; i++) {
            any_unsafe |= !NAME(is_safe)(sums[i]);
            real factor = NAME(choose)(NAME(is_safe)(sums[i]), factors[i], 1);
            NAME(multiply)(in + i * width, out + i * width, width, factor);
        }
    }
    for (size_t i = 0; any_unsafe && i < count; i++)
        if (!NAME(is_safe)(sums[i])) NAME(normalize_any)(out + i * width, width, recipe);
}

static void NAME(normalize)(const real *in, real *out, size_t count, size_t width, Recipe recipe) {
    /* Few enough vectors that they are still in the cache when they are scaled. */
    const size_t most = width <= 32 ? BLOCK : 1 + 32 * BLOCK / width;
    while (count) {
#ifdef UNIT_RUN
        size_t done = recipe.method == EXACT ? UNIT_RUN(in, out, count, width) : 0;
        count -= done, in += done * width, out += done * width;
#endif
        size_t block = count < most ? count : most;
        switch (width) {
        case 2: NAME(normalize_block)(in, out, block, 2, recipe); break;
        case 3: NAME(normalize_block)(in, out, block, 3, recipe); break;
        case 4: NAME(normalize_block)(in, out, block, 4, recipe); break;
        default: NAME(normalize_block)(in, out, block, width, recipe);
        }
        count -= block, in += block * width, out += block * width;
    }
}
