/* Which vector instructions the processor has. */
#ifndef FASTCORE_CPU_H
#define FASTCORE_CPU_H

#include "fastcore/runtime/_simd/dispatch.h"

#if defined(FC_X86_64)
typedef struct {
    unsigned eax, ebx, ecx, edx;
} Registers;

/* `__builtin_cpu_supports` needs a runtime library that not every toolchain links, and on Windows
 * <cpuid.h> and <intrin.h> give one name two meanings. So the instructions are written out. */
#if defined(__GNUC__) || defined(__clang__)
static inline Registers cpuid_leaf(unsigned leaf) {
    Registers r;
    __asm__("cpuid" : "=a"(r.eax), "=b"(r.ebx), "=c"(r.ecx), "=d"(r.edx) : "a"(leaf), "c"(0));
    return r;
}

static inline unsigned saved_registers(void) {
    unsigned low, high;
    /* Volatile, so that it is never moved above the test that makes it legal. */
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#else
#include <intrin.h>

static inline Registers cpuid_leaf(unsigned leaf) {
    int r[4];
    __cpuidex(r, (int)leaf, 0);
    return (Registers){r[0], r[1], r[2], r[3]};
}

static inline unsigned saved_registers(void) { return (unsigned)_xgetbv(0); }
#endif

static inline int has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/* All of x86-64-v3, which `/arch:AVX2` lets a compiler use, and a system that saves the wide
 * registers when it switches threads. */
static inline int has_avx2(void) {
    enum { FMA = 1 << 12, MOVBE = 1 << 22, POPCNT = 1 << 23, OSXSAVE = 1 << 27 };
    enum { AVX = 1 << 28, F16C = 1 << 29 };
    enum { BMI1 = 1 << 3, AVX2 = 1 << 5, BMI2 = 1 << 8 };
    enum { LZCNT = 1 << 5 };
    enum { XMM = 1 << 1, YMM = 1 << 2 };
    return cpuid_leaf(0).eax >= 7 && /* The highest leaf. */
           has_all(cpuid_leaf(1).ecx, FMA | MOVBE | POPCNT | OSXSAVE | AVX | F16C) &&
           has_all(cpuid_leaf(7).ebx, BMI1 | AVX2 | BMI2) &&
           has_all(cpuid_leaf(0x80000001).ecx, LZCNT) && has_all(saved_registers(), XMM | YMM);
}
#endif

/* How many of the instruction sets in FC_EACH_ISA this processor can run. */
static inline int usable_isas(void) {
#if defined(FC_X86_64)
    return has_avx2() ? 2 : 1;
#elif defined(FC_AARCH64)
    return 2;
#else
    return 1;
#endif
}

#define FC_ISA_NAME(unused, isa) #isa,

static inline const char *isa_name(int isa) {
    static const char *const names[] = {FC_EACH_ISA(FC_ISA_NAME, unused)};
    return names[isa];
}

#endif
