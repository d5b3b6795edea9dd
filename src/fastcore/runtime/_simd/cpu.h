/* Which vector instructions the processor has. */
#ifndef FASTCORE_CPU_H
#define FASTCORE_CPU_H

#include "fastcore/runtime/_simd/dispatch.h"

#if defined(FC_X86_64) && defined(_MSC_VER)
#include <intrin.h>

static inline int has_avx2(void) {
    enum { FMA = 1 << 12, OSXSAVE = 1 << 27, YMM_SAVED = 6 };
    enum { BMI1_AVX2_BMI2 = 1 << 3 | 1 << 5 | 1 << 8 };
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    return (basic[2] & FMA) && (basic[2] & OSXSAVE) && (_xgetbv(0) & YMM_SAVED) == YMM_SAVED &&
           (extended[1] & BMI1_AVX2_BMI2) == BMI1_AVX2_BMI2;
}
#elif defined(FC_X86_64)
static inline int has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
           __builtin_cpu_supports("fma");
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
