/* One kernel source, two builds.
 *
 * setup.py compiles each C file twice: with FC_VECTOR 0 as the portable baseline, and with
 * FC_VECTOR 1 for the architecture's vector instructions. A file keeps its functions static and
 * exports one table of them:
 *
 *     in rows.h    FC_DECLARE_KERNELS(RowKernels, row_kernels)
 *     in rows.c    const RowKernels FC_PER_ISA(row_kernels) = {...};
 *     in Cython    row_kernels(use_vector()).step(...)
 */
#ifndef FASTCORE_ISA_H
#define FASTCORE_ISA_H

#if defined(__x86_64__) || defined(_M_X64)
#define FC_X86_64 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define FC_AARCH64 1
#endif

#if defined(FC_VECTOR) && FC_VECTOR
#define FC_PER_ISA(name) name##_vector
#if defined(FC_X86_64)
#define FC_AVX2 1
#include <immintrin.h>
#elif defined(FC_AARCH64)
#define FC_NEON 1
#include <arm_neon.h>
#endif
#else
#define FC_PER_ISA(name) name##_baseline
#endif

#define FC_DECLARE_KERNELS(Table, name)                   \
    extern const Table name##_baseline, name##_vector;    \
    static inline const Table *name(int vector) {         \
        return vector ? &name##_vector : &name##_baseline; \
    }

/* For a function whose constant arguments must specialise it at each call. */
#ifdef _MSC_VER
#define FC_INLINE static __forceinline
#else
#define FC_INLINE static inline __attribute__((always_inline))
#endif

/* Before a loop whose iterations share no memory, though its output may be its input. */
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" /* It is a permission to vectorise, not a demand. */
#define FC_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#elif defined(_MSC_VER)
#define FC_INDEPENDENT __pragma(loop(ivdep))
#else
#define FC_INDEPENDENT _Pragma("GCC ivdep")
#endif

#endif
