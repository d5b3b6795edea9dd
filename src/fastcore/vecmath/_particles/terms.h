/* The sums of one vector of points, in one precision. sums.c defines the macros, and this uses
 * them up. */

/* A candidate's push is added a turn late, from `d` and `weight`, so that nothing waits for the
 * divider. */
typedef struct {
    Reals count, offset[3], push[3], total[COLUMNS];
    Reals d[3], weight;
} NAME(Terms);

/* The product is exact, so the baseline can do without a fused operation, which may be a call. */
FC_INLINE Reals NAME(add_if)(Reals factor, Reals term, Reals sum) {
#ifdef FC_SCALAR
    return OP(add)(OP(mul)(factor, term), sum);
#else
    return OP(fma)(factor, term, sum);
#endif
}

FC_INLINE void NAME(add_push)(NAME(Terms) *terms, int axes) {
    EACH_AXIS(terms->push[k] = OP(fms)(terms->d[k], terms->weight, terms->push[k]));
}

/* `factor` is 1 where the candidate is a neighbour, and otherwise 0. */
FC_INLINE void NAME(add_terms)(NAME(Terms) *terms, Reals factor, const Reals d[3], Reals square,
                               const Reals values[COLUMNS], Pass pass) {
    const int axes = pass.axes;
    FOR_EACH(c, pass.columns, terms->total[c] = NAME(add_if)(factor, values[c], terms->total[c]));
    if (!pass.is_first) return;
    NAME(add_push)(terms, axes);
    terms->weight = OP(div)(factor, OP(max)(square, SPLAT(SMALLEST_NORMAL)));
    terms->count = OP(add)(terms->count, factor);
    EACH_AXIS(terms->d[k] = d[k]; terms->offset[k] = NAME(add_if)(factor, d[k], terms->offset[k]));
}

FC_INLINE void NAME(put)(void *to, size_t at, real value, int single) {
    if (single || sizeof(real) == sizeof(float)) ((float *)to)[at] = (float)value;
    else ((double *)to)[at] = value;
}

/* Writes the rows of the sorted points from `first` on, which are in the pass's lanes. */
FC_INLINE void NAME(write)(NAME(Terms) *terms, const Sorted *points, size_t first, Sums sums,
                           size_t column, Pass pass) {
    enum { LANES = sizeof(Reals) / sizeof(real) };
    const int axes = pass.axes, used = LANES < pass.size ? LANES : pass.size;
    real count[LANES], offset[3][LANES], push[3][LANES], total[COLUMNS][LANES];
    NAME(add_push)(terms, axes);
    OP(store)(count, terms->count);
    EACH_AXIS(OP(store)(offset[k], terms->offset[k]); OP(store)(push[k], terms->push[k]));
    FOR_EACH(c, pass.columns, OP(store)(total[c], terms->total[c]));
    const ptrdiff_t left = points->count - (ptrdiff_t)first;
    FC_ROLLED for (ptrdiff_t lane = 0; lane < (left < used ? left : used); lane++) {
        const size_t row = points->index[first + lane], at = row * sums.columns + column;
        FOR_EACH(c, pass.columns, NAME(put)(sums.totals, at + c, total[c][lane], sums.single));
        if (!pass.is_first) continue;
        sums.count[row] = (ptrdiff_t)count[lane];
        EACH_AXIS(NAME(put)(sums.offset, row * axes + k, offset[k][lane], sums.single);
                  NAME(put)(sums.push, row * axes + k, push[k][lane], sums.single));
    }
}

#undef real
#undef Reals
#undef NAME
#undef OP
#undef SPLAT
#undef SMALLEST_NORMAL
