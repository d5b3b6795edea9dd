/* One case: its random numbers, its guarded arrays and their comparison with the baseline's. */
#include "case.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <sanitizer/asan_interface.h> /* Its macros do nothing without AddressSanitizer. */

enum { GUARD = 256, MOST_ARRAYS = 32 };

typedef struct {
    uint8_t *memory, *before; /* With the guards: as it is, and as it was before the call. */
    size_t start, size, total;
    int is_output;
} Array;

typedef struct {
    Array arrays[MOST_ARRAYS];
    int count;
} Arrays;

static Arrays current, baseline;
static Verdict verdict;
static uint64_t random_state;
static int case_number, call_count, was_called;

/* SplitMix64. */
uint64_t random_bits(void) {
    uint64_t z = random_state += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

int between(int least, int most) { return least + (int)(random_bits() % (most - least + 1)); }

double uniform(double least, double most) {
    return least + (most - least) * (double)(random_bits() >> 11) * 0x1p-53;
}

int awkward(int least, int most) {
    int n = between(least, most);
    if (one_in(4)) n = least + n % 10;
    else if (one_in(2)) n = n / 16 * 16 + between(-1, 1);
    return n < least ? least : n > most ? most : n;
}

int variant(const char *const *names, int count) {
    verdict.variant_index = case_number % count;
    snprintf(verdict.variant, sizeof verdict.variant, "%s", names[verdict.variant_index]);
    return verdict.variant_index;
}

void fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!*verdict.failure) vsnprintf(verdict.failure, sizeof verdict.failure, format, values);
    va_end(values);
}

void *guarded(size_t size, size_t alignment, int is_output) {
    assert(current.count < MOST_ARRAYS);
    size_t start = GUARD + between(0, CACHE_LINE - 1) / alignment * alignment;
    size_t total = round_up(start + size + GUARD, CACHE_LINE);
    Array array = {aligned_alloc(CACHE_LINE, total), malloc(total), start, size, total, is_output};
    assert(array.memory && array.before);
    for (size_t i = 0; i < total; i += 8) memcpy(array.memory + i, &(uint64_t){random_bits()}, 8);
    current.arrays[current.count++] = array;
    return array.memory + start;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

int begin_calls(void) {
    for (Array *a = current.arrays; a < current.arrays + current.count; a++) {
        memcpy(a->before, a->memory, a->total);
        ASAN_POISON_MEMORY_REGION(a->memory, a->start);
        ASAN_POISON_MEMORY_REGION(a->memory + a->start + a->size, a->total - a->start - a->size);
    }
    was_called = 1;
    verdict.seconds = now();
    return call_count;
}

/* The index of the first byte from `from` up to `to` that differs, or `to`. */
static size_t first_difference(const uint8_t *a, const uint8_t *b, size_t from, size_t to) {
    if (!memcmp(a + from, b + from, to - from)) return to;
    while (a[from] == b[from]) from++;
    return from;
}

int end_calls(void) {
    verdict.seconds = (now() - verdict.seconds) / call_count;
    for (int i = 0; i < current.count; i++) {
        const Array *a = &current.arrays[i];
        ASAN_UNPOISON_MEMORY_REGION(a->memory, a->total);
        size_t at = first_difference(a->memory, a->before, 0, a->start);
        size_t fixed_from = a->start + (a->is_output ? a->size : 0);
        if (at == a->start) at = first_difference(a->memory, a->before, fixed_from, a->total);
        if (at < a->total)
            fail("wrote byte %td of array %d, an %s of %zu bytes", (ptrdiff_t)(at - a->start), i,
                 a->is_output ? "output" : "input", a->size);
    }
    return 0;
}

static void compare_with_baseline(void) {
    EXPECT(current.count == baseline.count);
    for (int i = 0; i < current.count && !*verdict.failure; i++) {
        const Array *a = &current.arrays[i], *b = &baseline.arrays[i];
        EXPECT(a->size == b->size);
        if (!a->is_output || a->size != b->size) continue;
        const uint8_t *ours = a->memory + a->start, *theirs = b->memory + b->start;
        size_t at = first_difference(ours, theirs, 0, a->size);
        if (at < a->size)
            fail("byte %zu of array %d, of %zu bytes, is 0x%02X and the baseline's is 0x%02X", at,
                 i, a->size, ours[at], theirs[at]);
    }
}

static void release(Arrays *all) {
    for (int i = 0; i < all->count; i++) free(all->arrays[i].memory), free(all->arrays[i].before);
    all->count = 0;
}

Verdict run_case(const Check *check, int isa, uint64_t seed, int number, int calls) {
    verdict = (Verdict){0};
    random_state = seed << 32 | (uint64_t)number;
    case_number = number, call_count = calls, was_called = 0;
    check->run(isa);
    if (!was_called) fail("the check did not call its kernel");
    if (isa == 0) {
        release(&baseline);
        baseline = current;
        current.count = 0;
    } else {
        compare_with_baseline();
        release(&current);
    }
    return verdict;
}
