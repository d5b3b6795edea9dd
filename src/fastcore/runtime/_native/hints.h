/* Hints to the processor and the compiler. None of them changes a result. */
#ifndef FASTCORE_HINTS_H
#define FASTCORE_HINTS_H

enum { CACHE_LINE = 64 };

/* Ask for a line of memory: to read it, or to write it, from the first cache or the second. */
#if defined(__GNUC__) || defined(__clang__)
#define prefetch(address) __builtin_prefetch(address)
#define prefetch_to_write_soon(address) __builtin_prefetch(address, 1, 3)
#define prefetch_to_write_later(address) __builtin_prefetch(address, 1, 2)
#elif defined(_M_X64)
#include <intrin.h>
#define prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#define prefetch_to_write_soon(address) prefetch(address)
#define prefetch_to_write_later(address) _mm_prefetch((const char *)(address), _MM_HINT_T1)
#else
#define prefetch(address) ((void)(address))
#define prefetch_to_write_soon(address) ((void)(address))
#define prefetch_to_write_later(address) ((void)(address))
#endif

/* One turn of a loop that waits for another thread. */
#if defined(__GNUC__) && defined(__x86_64__)
#define spin_once() __builtin_ia32_pause()
#elif defined(__GNUC__)
#define spin_once() __asm__ volatile("" ::: "memory")
#else
#define spin_once() ((void)0)
#endif

/* For a function whose constant arguments must specialise it at each call. */
#if defined(__SANITIZE_ADDRESS__) /* Guarding every inlined variable takes GCC many minutes. */
#define FC_INLINE static inline
#elif defined(_MSC_VER)
#define FC_INLINE static __forceinline
#else
#define FC_INLINE static inline __attribute__((always_inline))
#endif

#ifdef _MSC_VER
#define FC_NOINLINE static __declspec(noinline)
#else
#define FC_NOINLINE static __attribute__((noinline))
#endif

/* Before a loop of at most 16 turns, so that its arrays can live in registers. */
#if defined(__GNUC__) || defined(__clang__)
#define FC_UNROLLED _Pragma("GCC unroll 16")
#else
#define FC_UNROLLED
#endif

/* Before a loop over one vector's lanes, which GCC would unroll and then fail to vectorise. */
#if defined(__GNUC__) && !defined(__clang__)
#define FC_ROLLED _Pragma("GCC unroll 1")
#else
#define FC_ROLLED
#endif

/* Before a loop whose iterations share no memory, though its output may be its input. */
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" /* It permits, and does not demand. */
#define FC_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#elif defined(_MSC_VER)
#define FC_INDEPENDENT __pragma(loop(ivdep))
#else
#define FC_INDEPENDENT _Pragma("GCC ivdep")
#endif

#endif
