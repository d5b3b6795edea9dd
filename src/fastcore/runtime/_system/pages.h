/* Huge pages, which spare a large table's random reads most of their misses in the TLB. */
#ifndef FASTCORE_PAGES_H
#define FASTCORE_PAGES_H

#include <stddef.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

enum { HUGE_PAGE = 2 << 20 };

/* `start` is a multiple of HUGE_PAGE. A system that has none, or refuses, is only slower. */
static inline void ask_for_huge_pages(void *start, size_t size) {
#ifdef MADV_HUGEPAGE
    madvise(start, size, MADV_HUGEPAGE);
#else
    (void)start, (void)size;
#endif
}

#endif
