/* An atomic flag, for every compiler. */
#ifndef FASTCORE_GUARD_H
#define FASTCORE_GUARD_H

typedef struct {
    volatile long taken;
} Guard;

#ifdef _MSC_VER
#include <intrin.h>

static inline int try_claim(Guard *guard) { return !_InterlockedExchange(&guard->taken, 1); }
static inline void release(Guard *guard) { _InterlockedExchange(&guard->taken, 0); }
#else
static inline int try_claim(Guard *guard) {
    return !__atomic_exchange_n(&guard->taken, 1, __ATOMIC_ACQUIRE);
}
static inline void release(Guard *guard) { __atomic_store_n(&guard->taken, 0, __ATOMIC_RELEASE); }
#endif

#endif
