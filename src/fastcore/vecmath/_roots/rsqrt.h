/* 1/sqrt(x) in one precision. See precision.h. */

/* A float's bits are close to a scaled logarithm, so halving and negating them nearly takes the
 * inverse square root; the constant restores the exponent's bias and centres the error. */
FC_INLINE real NAME(estimate)(real x, word magic) {
    return NAME(from_bits)(magic - (NAME(to_bits)(x) >> 1));
}

FC_INLINE real NAME(refine)(real x, real y, Method method, int steps) {
    for (int step = 0; step < steps; step++) {
        if (method == TUNED && step == 0)
            y = (real)TUNED_GAIN * y * ((real)TUNED_OFFSET - x * y * y);
        else
            y = y * ((real)1.5 - (real)0.5 * x * y * y);
    }
    return y;
}

/* Up to BLOCK elements, of which only the positive normal ones get a meaningful result. */
FC_INLINE void NAME(approximate)(const real *in, real *out, size_t count, Method method, int steps,
                                 word magic) {
#ifdef ESTIMATE
    if (method == HARDWARE) {
        enum { LANES = VECTOR_BYTES / sizeof(real) };
        static_assert(BLOCK % LANES == 0, "the estimate of the tail must fit in `guess`");
        real guess[BLOCK], tail[LANES] = {0};
        size_t whole = count - count % LANES;
        for (size_t i = 0; i < whole; i += LANES) ESTIMATE(in + i, guess + i);
        if (whole < count) {
            memcpy(tail, in + whole, (count - whole) * sizeof(real));
            ESTIMATE(tail, guess + whole);
        }
        FC_INDEPENDENT
        for (size_t i = 0; i < count; i++) out[i] = NAME(refine)(in[i], guess[i], method, steps);
        return;
    }
#endif
    FC_INDEPENDENT
    for (size_t i = 0; i < count; i++)
        out[i] = NAME(refine)(in[i], NAME(estimate)(in[i], magic), method, steps);
}

/* Subtracting the smallest normal wraps zeros and subnormals round to the top, where negatives,
 * infinities and NaN already are. The high 32 bits decide. */
FC_INLINE int NAME(all_positive_normal)(const real block[BLOCK]) {
    const int shift = 8 * sizeof(word) - 32;
    uint32_t highest = 0;
    for (size_t i = 0; i < BLOCK / 4; i++) {
        uint32_t of_four = 0; /* Four at a time shortens the chain of maxima. */
        for (size_t k = 0; k < BLOCK; k += BLOCK / 4) {
            uint32_t above = (uint32_t)((NAME(to_bits)(block[i + k]) - SMALLEST_NORMAL) >> shift);
            of_four = above > of_four ? above : of_four;
        }
        highest = of_four > highest ? of_four : highest;
    }
    return highest < (INFINITE - SMALLEST_NORMAL) >> shift;
}

/* Up to BLOCK elements of any value. A subnormal is scaled into the normal range by an even power
 * of two, which is exact, and its result by the root of that. */
FC_INLINE void NAME(approximate_any)(const real *in, real *out, size_t count, Method method,
                                     int steps, word magic) {
    const real root = SUBNORMAL_ROOT_SCALE;
    real scaled[BLOCK];
    for (size_t i = 0; i < count; i++) {
        int subnormal = NAME(to_bits)(in[i]) < SMALLEST_NORMAL;
        scaled[i] = NAME(choose)(subnormal, in[i] * (root * root), in[i]);
    }
    NAME(approximate)(scaled, scaled, count, method, steps, magic);
    FC_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        word bits = NAME(to_bits)(in[i]);
        real y = NAME(choose)(bits < SMALLEST_NORMAL, scaled[i] * root, scaled[i]);
        y = NAME(choose)(bits > INFINITE, NAN, y);
        /* Flipping every exponent bit swaps zero and infinity, and keeps the sign. */
        int swapped = ((word)(bits << 1) == 0) | (bits == INFINITE);
        out[i] = NAME(choose)(swapped, NAME(from_bits)(bits ^ INFINITE), y);
    }
}

/* Without an instruction for it, the processor's best estimate is the true value. */
FC_INLINE int NAME(is_exact)(Recipe recipe) {
#ifdef ESTIMATE
    return recipe.method == EXACT;
#else
    return recipe.method == EXACT || recipe.method == HARDWARE;
#endif
}

FC_INLINE void NAME(rsqrt_with)(const real *in, real *out, size_t count, Method method, int steps,
                                word magic) {
    for (size_t done = 0; done < count; done += BLOCK) {
#ifdef APPROXIMATE_RUN
        done += APPROXIMATE_RUN(in + done, out + done, count - done, method, steps, magic);
#endif
        size_t block = count - done < BLOCK ? count - done : BLOCK;
        if (block == BLOCK && NAME(all_positive_normal)(in + done))
            NAME(approximate)(in + done, out + done, BLOCK, method, steps, magic);
        else
            NAME(approximate_any)(in + done, out + done, block, method, steps, magic);
    }
}

FC_INLINE void NAME(rsqrt_by)(const real *in, real *out, size_t count, Method method, int steps,
                              word magic) {
    switch (steps) {
    case 0: NAME(rsqrt_with)(in, out, count, method, 0, magic); break;
    case 1: NAME(rsqrt_with)(in, out, count, method, 1, magic); break;
    case 2: NAME(rsqrt_with)(in, out, count, method, 2, magic); break;
    default: NAME(rsqrt_with)(in, out, count, method, 3, magic);
    }
}

/* Picks a loop that has the method and the step count compiled in. */
static void NAME(rsqrt)(const real *in, real *out, size_t count, Recipe recipe) {
    static const word magics[] = MAGICS;
    if (NAME(is_exact)(recipe)) {
        FC_INDEPENDENT
        for (size_t i = 0; i < count; i++) out[i] = 1 / SQRT(in[i]);
    } else if (recipe.method == HARDWARE) {
        NAME(rsqrt_by)(in, out, count, HARDWARE, recipe.steps, 0);
    } else if (recipe.method == TUNED) {
        NAME(rsqrt_by)(in, out, count, TUNED, recipe.steps, magics[TUNED]);
    } else {
        NAME(rsqrt_by)(in, out, count, QUAKE, recipe.steps, magics[recipe.method]);
    }
}
