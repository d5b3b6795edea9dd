/* A strip in one precision. pull.c defines the macros, and this uses them up. */

/* A row has a sum for each lane of the widest vector, so that all instruction sets add alike. */
#define SUMS ((int)(WIDEST_VECTOR / sizeof(real)))

/* A recipe's constants. Its first step is y * (offset - gain * x * y * y). */
typedef struct {
    uint64_t magic;
    Reals offset, gain;
    int steps;
} NAME(Steps);

FC_INLINE NAME(Steps) NAME(steps_of)(Recipe recipe) {
    double offset = recipe.method == TUNED ? TUNED_GAIN * TUNED_OFFSET : 1.5;
    double gain = recipe.method == TUNED ? TUNED_GAIN : 0.5;
    if (recipe.steps == 0) offset = 1, gain = 0;
    return (NAME(Steps)){recipe.method < HARDWARE ? MAGIC(recipe.method) : 0, SPLAT((real)offset),
                         SPLAT((real)gain), recipe.steps};
}

FC_INLINE Reals NAME(newton)(Reals x, Reals y, Reals offset, Reals gain) {
    return OP(mul)(y, OP(fms)(OP(mul)(x, y), OP(mul)(gain, y), offset));
}

/* The first half of the work on x to the power of -3/2, which `weight_of` finishes. */
FC_INLINE Reals NAME(root_of)(Reals x, Method root, NAME(Steps) recipe) {
    if (root == EXACT) return OP(mul)(x, OP(sqrt)(x));
    Reals y = MINUS_HALF_BITS(recipe.magic, x);
#ifdef ESTIMATE
    if (root == HARDWARE) y = ESTIMATE(x);
#endif
    y = NAME(newton)(x, y, recipe.offset, recipe.gain);
    if (recipe.steps > 1) y = NAME(newton)(x, y, SPLAT(1.5), SPLAT(0.5));
    if (recipe.steps > 2) y = NAME(newton)(x, y, SPLAT(1.5), SPLAT(0.5));
    return y;
}

FC_INLINE Reals NAME(weight_of)(Reals y, Method root) {
    return root == EXACT ? OP(div)(SPLAT(1), y) : OP(mul)(OP(mul)(y, y), y);
}

/* A row on its way along the columns. Its root is taken two turns ahead and its weight one, so that
 * nothing waits for the divider. */
typedef struct {
    Reals place[3], strength, sum[3];
    Reals root, weight;
} NAME(Row);

typedef struct {
    ptrdiff_t stride, ahead; /* The items to the next line, and to the column two turns on. */
    /* Each sum of squares begins as a copy of this. A load makes one without an arithmetic unit. */
    const volatile Reals *softening;
    NAME(Steps) recipe;
} NAME(Shared);

FC_INLINE void NAME(look_ahead)(NAME(Row) *row, const real *column, NAME(Shared) all, Variant is) {
    const int axes = is.dimensions;
    row->weight =
        is.is_potential ? OP(div)(SPLAT(GAIN), row->root) : NAME(weight_of)(row->root, is.root);
    Reals square = *all.softening;
    EACH_AXIS(Reals d = OP(sub)(OP(load)(column + k * all.stride), row->place[k]);
              square = OP(fma)(d, d, square));
    row->root = is.is_potential ? OP(sqrt)(square) : NAME(root_of)(square, is.root, all.recipe);
}

FC_INLINE NAME(Row) NAME(start_row)(const Strip *strip, int number, const real *column,
                                    NAME(Shared) all, Variant is) {
    const int axes = is.dimensions;
    const real *own = (const real *)strip->rows + number;
    NAME(Row) row = {.root = SPLAT(1)};
    EACH_AXIS(row.place[k] = SPLAT(own[k * strip->row_stride]));
    if (is.mutual) row.strength = SPLAT(own[axes * strip->row_stride]);
    NAME(look_ahead)(&row, column, all, is);
    NAME(look_ahead)(&row, column + SUMS, all, is);
    return row;
}

FC_INLINE void NAME(interact)(NAME(Row) *row, const real *column, Reals reaction[3],
                              NAME(Shared) all, Variant is) {
    const int axes = is.dimensions;
    Reals d[3] = {0}, apart = SPLAT(0);
    EACH_AXIS(d[k] = OP(sub)(OP(load)(column + k * all.stride), row->place[k]);
              apart = OP(or)(apart, d[k]));
    Reals weight = is.guarded ? OP(unless_zero)(apart, row->weight) : row->weight;
    Reals to = OP(mul)(weight, OP(load)(column + axes * all.stride));
    if (is.is_potential) {
        row->sum[0] = OP(sub)(row->sum[0], to);
        if (is.mutual) reaction[0] = OP(fms)(weight, row->strength, reaction[0]);
    } else {
        EACH_AXIS(row->sum[k] = OP(fma)(d[k], to, row->sum[k]));
        if (is.mutual)
            EACH_AXIS(reaction[k] = OP(fms)(d[k], OP(mul)(weight, row->strength), reaction[k]));
    }
    NAME(look_ahead)(row, column + all.ahead, all, is);
}

/* Two rows against the columns from `first` to `end`. A narrow vector takes the sums in turns. */
FC_INLINE void NAME(tile)(const Strip *strip, int row, int first, int end, Variant is) {
    const int axes = is.is_potential ? 1 : is.dimensions; /* Of the results. */
    const real *columns = strip->columns;
    real *reactions = strip->reaction, sums[2][3][SUMS];
    const ptrdiff_t stride = strip->reaction_stride;
    /* If GCC knew this, it would carry the columns from turn to turn, and run out of registers. */
    volatile ptrdiff_t ahead = 2 * SUMS;
    const volatile Reals softening = SPLAT((real)strip->softening_squared);
    const NAME(Shared) all = {strip->column_stride, ahead, &softening,
                              NAME(steps_of)(strip->recipe)};
    FC_ROLLED for (int lane = 0; lane < SUMS; lane += sizeof(Reals) / sizeof(real)) {
        NAME(Row) upper = NAME(start_row)(strip, row, columns + first + lane, all, is);
        NAME(Row) lower = NAME(start_row)(strip, row + 1, columns + first + lane, all, is);
        for (ptrdiff_t j = first + lane; j < end; j += SUMS) {
            Reals reaction[3];
            if (is.mutual) EACH_AXIS(reaction[k] = OP(load)(reactions + k * stride + j));
            NAME(interact)(&upper, columns + j, reaction, all, is);
            NAME(interact)(&lower, columns + j, reaction, all, is);
            if (is.mutual) EACH_AXIS(OP(store)(reactions + k * stride + j, reaction[k]));
        }
        EACH_AXIS(OP(store)(sums[0][k] + lane, upper.sum[k]);
                  OP(store)(sums[1][k] + lane, lower.sum[k]));
    }
    for (int r = 0; r < 2; r++)
        for (int k = 0; k < axes; k++) {
            double total = 0;
            for (int lane = 0; lane < SUMS; lane++) total += sums[r][k][lane];
            strip->field[(row + r) * axes + k] += total;
        }
}

/* A tile's columns stay in the first cache while all the rows pass. */
FC_VARIANTS void NAME(tiles)(const Strip *strip, Variant is) {
    const int width = MOST_TERMS * SUMS, count = strip->column_count;
    for (int first = 0; first < count; first += width)
        for (int row = 0; row < strip->row_count; row += 2)
            NAME(tile)(strip, row, first, first + width < count ? first + width : count, is);
}

FC_INLINE void NAME(with_root)(const Strip *strip, int axes, int mutual, int guarded) {
    if (strip->recipe.method < HARDWARE)
        NAME(tiles)(strip, (Variant){axes, mutual, guarded, QUAKE});
#ifdef ESTIMATE
    else if (strip->recipe.method == HARDWARE)
        NAME(tiles)(strip, (Variant){axes, mutual, guarded, HARDWARE});
#endif
    else
        NAME(tiles)(strip, (Variant){axes, mutual, guarded, EXACT});
}

FC_INLINE void NAME(with_axes)(const Strip *strip, int axes) {
    const int is_potential = strip->components == 1;
    if (is_potential && strip->reaction) NAME(tiles)(strip, (Variant){axes, 1, 1, EXACT, 1});
    else if (is_potential) NAME(tiles)(strip, (Variant){axes, 0, 1, EXACT, 1});
    else if (strip->reaction && strip->guarded) NAME(with_root)(strip, axes, 1, 1);
    else if (strip->reaction) NAME(with_root)(strip, axes, 1, 0);
    else if (strip->guarded) NAME(with_root)(strip, axes, 0, 1);
    else NAME(with_root)(strip, axes, 0, 0);
}

static void NAME(pull)(const Strip *strip) {
    if (strip->dimensions == 2) NAME(with_axes)(strip, 2);
    else NAME(with_axes)(strip, 3);
}

#undef SUMS
#undef real
#undef Reals
#undef NAME
#undef OP
#undef SPLAT
#undef GAIN
#undef MAGIC
#undef MINUS_HALF_BITS
#undef ESTIMATE
