/* Hints to the processor and the compiler. */
#ifndef FASTCORE_LIFE_HINTS_H
#define FASTCORE_LIFE_HINTS_H

#if defined(__GNUC__)
#define prefetch(address) __builtin_prefetch(address)
#define UNROLLED _Pragma("GCC unroll 16")
#else
#define prefetch(address) ((void)(address))
#define UNROLLED
#endif

#endif
