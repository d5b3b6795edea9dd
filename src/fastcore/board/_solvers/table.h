/* The transposition table, which threads share without locks.
 *
 * An entry is one word, so it is never seen half written. From the top it holds 48 bits of a hash,
 * a lower and an upper bound on the score, and the logarithm of the work that found them. A hash is
 * a one-to-one function of the key, and those of its bits that an entry lacks choose the bucket. So
 * two positions are never confused. A zeroed entry bounds nothing.
 */
#ifndef FASTCORE_CONNECT4_TABLE_H
#define FASTCORE_CONNECT4_TABLE_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/runtime/_native/bits.h"
#include "fastcore/runtime/_native/hints.h"

enum {
    UNBOUNDED = 31, /* Beyond every score. */
    WAYS = 4,
    CHECK_BITS = 48,
    LOWER_AT = 10,
    UPPER_AT = 4,
    BOUND_MASK = 63,
    MOST_WORK = 15,
};

#if defined(__GNUC__) || defined(__clang__)
#define read_shared(word) __atomic_load_n(word, __ATOMIC_RELAXED)
#define write_shared(word, value) __atomic_store_n(word, value, __ATOMIC_RELAXED)
#else
#define read_shared(word) (*(const volatile uint64_t *)(word))
#define write_shared(word, value) (*(volatile uint64_t *)(word) = (value))
#endif

typedef struct {
    uint64_t entries[WAYS];
} Bucket;

typedef struct {
    Bucket *buckets;
    int key_bits;   /* At least CHECK_BITS. A hash has as many, at the top of its word. */
    int index_bits; /* At least 1, and at least key_bits - CHECK_BITS. */
} Table;

typedef struct {
    int lower, upper;
} Bounds;

/* A product with an odd number loses nothing. */
FC_INLINE uint64_t hash_of(const Table *table, uint64_t key) {
    return key * 0x9E3779B97F4A7C15u << (64 - table->key_bits);
}

FC_INLINE Bucket *bucket_of(const Table *table, uint64_t hash) {
    return table->buckets + (hash >> (64 - table->index_bits));
}

FC_INLINE uint64_t check_of(const Table *table, uint64_t hash) {
    return hash << (table->key_bits - CHECK_BITS);
}

FC_INLINE int holds(uint64_t entry, uint64_t check) {
    return !((entry ^ check) >> (64 - CHECK_BITS));
}

FC_INLINE Bounds bounds_in(uint64_t entry) {
    return (Bounds){(int)(entry >> LOWER_AT & BOUND_MASK) - UNBOUNDED,
                    UNBOUNDED - (int)(entry >> UPPER_AT & BOUND_MASK)};
}

FC_INLINE Bounds recall(const Table *table, uint64_t hash) {
    const Bucket *bucket = bucket_of(table, hash);
    uint64_t check = check_of(table, hash), found = 0;
    FC_UNROLLED
    for (int way = WAYS - 1; way >= 0; way--) {
        uint64_t entry = read_shared(&bucket->entries[way]);
        found = holds(entry, check) ? entry : found;
    }
    return bounds_in(found);
}

/* Narrows a position's entry, or else evicts the one in its bucket that took the least work. */
FC_INLINE void remember(const Table *table, uint64_t hash, Bounds bounds, uint64_t nodes) {
    Bucket *bucket = bucket_of(table, hash);
    uint64_t check = check_of(table, hash);
    int work = highest_bit(nodes) + 1, least = MOST_WORK * WAYS + WAYS;
    for (int way = 0; way < WAYS; way++) {
        uint64_t entry = read_shared(&bucket->entries[way]);
        int old_work = entry & MOST_WORK, rank = old_work * WAYS + way;
        if (holds(entry, check)) {
            Bounds old = bounds_in(entry);
            bounds.lower = old.lower > bounds.lower ? old.lower : bounds.lower;
            bounds.upper = old.upper < bounds.upper ? old.upper : bounds.upper;
            work = old_work > work ? old_work : work;
            least = way;
            break;
        }
        least = rank < least ? rank : least;
    }
    write_shared(&bucket->entries[(unsigned)least % WAYS],
                 check | (uint64_t)(bounds.lower + UNBOUNDED) << LOWER_AT |
                     (uint64_t)(UNBOUNDED - bounds.upper) << UPPER_AT |
                     (uint64_t)(work < MOST_WORK ? work : MOST_WORK));
}

/* Copies `count` buckets into a larger table, which starts zeroed. */
static inline void copy_buckets(const Table *from, const Table *to, size_t first, size_t count) {
    for (size_t index = first; index < first + count; index++)
        for (int way = 0; way < WAYS; way++) {
            uint64_t entry = from->buckets[index].entries[way];
            uint64_t check = entry >> (64 - CHECK_BITS) << (64 - CHECK_BITS);
            uint64_t hash = (uint64_t)index << (64 - from->index_bits) |
                            check >> (from->key_bits - CHECK_BITS);
            if (entry) bucket_of(to, hash)->entries[way] = entry;
        }
}

#endif
