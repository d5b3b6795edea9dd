/* What a check is written with. docs/internals/vectors.md explains the harness.
 *
 * A check makes one random case and calls its kernel. The harness runs it with the same seed on
 * each instruction set, and compares every output with the baseline's.
 */
#ifndef CHECKASM_H
#define CHECKASM_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "fastcore/runtime/_simd/dispatch.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

typedef struct {
    const char *table, *entry;
    int index, entry_count; /* The entry's place in its table, and the table's length. */
    void (*run)(int isa);
} Check;

void enlist(Check check);

/* Begins the check of one entry. In the block that follows, `kernel` is that entry. */
#define CHECK(name, entry)                                                                       \
    static void check_##entry(__typeof__(name(0)->entry) kernel);                                \
    static void run_##entry(int isa) { check_##entry(name(isa)->entry); }                        \
    __attribute__((constructor)) static void add_##entry(void) {                                 \
        const size_t size = sizeof name(0)->entry;                                               \
        enlist((Check){#name, #entry, offsetof(name##_table, entry) / size,                   \
                          sizeof(name##_table) / size, run_##entry});                            \
    }                                                                                            \
    static void check_##entry(__typeof__(name(0)->entry) kernel)

/* Calls the kernel: once to check it, or many times to time it. The second compares its result. */
#define CALL(...) EACH_CALL kernel(__VA_ARGS__)
#define CALL_FOR_RESULT(...) CALL_INTO(double, kernel(__VA_ARGS__))
#define CALL_INTO(Type, call)                \
    do {                                     \
        Type *call_result = OUTPUT(Type, 1); \
        EACH_CALL *call_result = call;       \
    } while (0)
#define EACH_CALL for (int calls_left = begin_calls(); calls_left || end_calls(); calls_left--)

int begin_calls(void);
int end_calls(void);

/* Takes the names in turn from case to case, and gives this one's index. Each is timed apart. */
#define VARIANT(...) \
    variant((const char *[]){__VA_ARGS__}, LENGTH(((const char *[]){__VA_ARGS__})))
int variant(const char *const *names, int count);

/* Arrays of random bytes between guards, aligned for their type and at random beyond that. The
 * kernel must leave an input as the check filled it. It may read an output too. */
#define INPUT(Type, count) ((Type *)guarded(sizeof(Type) * (count), _Alignof(Type), 0))
#define OUTPUT(Type, count) ((Type *)guarded(sizeof(Type) * (count), _Alignof(Type), 1))
void *guarded(size_t size, size_t alignment, int is_output);

/* After the call, leaves out of the comparison some bytes that the header lets the kernel spoil. */
static inline void slack(void *start, size_t size) { memset(start, 0, size); }

/* Fails the check unless the condition holds, for what a comparison of bytes cannot say. */
#define EXPECT(condition) ((condition) ? (void)0 : fail("expected %s", #condition))
void fail(const char *format, ...);

uint64_t random_bits(void);
int between(int least, int most);
double uniform(double least, double most);
/* As `between`, but often tiny, or within one of a multiple of 16. */
int awkward(int least, int most);

static inline int one_in(int n) { return between(1, n) == 1; }
static inline int round_up(int n, int unit) { return (n + unit - 1) / unit * unit; }

#endif
