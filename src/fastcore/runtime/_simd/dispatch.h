/* One kernel source, a build for each instruction set.
 *
 * setup.py compiles each C file once for each index below, which it passes as FC_ISA. A file keeps
 * its functions static and exports one table of them:
 *
 *     in rows.h    FC_DECLARE_KERNELS(RowKernels, row_kernels)
 *     in rows.c    const RowKernels FC_PER_ISA(row_kernels) = {...};
 *     in Cython    row_kernels(isa_in_use()).step(...)
 */
#ifndef FASTCORE_DISPATCH_H
#define FASTCORE_DISPATCH_H

#include <assert.h>

#include "fastcore/runtime/_native/hints.h"

/* FC_EACH_ISA lists this architecture's instruction sets by index. Each is faster than the last,
 * and a processor that runs one runs all those before it. */
#if defined(__x86_64__) || defined(_M_X64)
#define FC_X86_64 1
#define FC_EACH_ISA(X, name) X(name, baseline) X(name, avx2)
#elif defined(__aarch64__) || defined(_M_ARM64)
#define FC_AARCH64 1
#define FC_EACH_ISA(X, name) X(name, baseline) X(name, neon)
#else
#define FC_EACH_ISA(X, name) X(name, baseline)
#endif

#if defined(FC_ISA) && FC_ISA == 1 && defined(FC_X86_64)
#define FC_AVX2 1
#define FC_PER_ISA(name) name##_avx2
#elif defined(FC_ISA) && FC_ISA == 1 && defined(FC_AARCH64)
#define FC_NEON 1
#define FC_PER_ISA(name) name##_neon
#else
#define FC_SCALAR 1
#define FC_PER_ISA(name) name##_baseline
#endif

/* Bytes. Data is laid out once for every instruction set, so padding is in units of this. */
enum { WIDEST_VECTOR = 32 };

#define FC_DECLARE_TABLE(name, isa) extern const name##_table name##_##isa;
#define FC_TABLE_ADDRESS(name, isa) &name##_##isa,
#define FC_DECLARE_KERNELS(Table, name)                                            \
    typedef Table name##_table;                                                    \
    FC_EACH_ISA(FC_DECLARE_TABLE, name)                                            \
    static inline const Table *name(int isa) {                                     \
        static const Table *const tables[] = {FC_EACH_ISA(FC_TABLE_ADDRESS, name)}; \
        return tables[isa];                                                        \
    }

#endif
