/* What the package asks of OpenMP, with answers for a build that has none. */
#ifndef FASTCORE_OPENMP_H
#define FASTCORE_OPENMP_H

/* OpenMP ends the process when it cannot start a thread, so larger requests are cut to this. */
enum { MAX_THREADS = 256 };

#ifdef _OPENMP
#include <omp.h>
#define FC_OPENMP 1

/* The processor count follows the affinity mask, and the default team size follows
 * OMP_NUM_THREADS and threadpoolctl. */
static inline int openmp_threads(void) {
    int processors = omp_get_num_procs(), team = omp_get_max_threads();
    return team < processors ? team : processors;
}

#ifdef _MSC_VER
#define FC_THREAD_LOCAL __declspec(thread)
#else
#define FC_THREAD_LOCAL _Thread_local
#endif

enum { REGIONS_BEFORE_SHRINKING = 100 };

/* The size of the calling thread's largest team so far. libgomp ends the workers that a region
 * leaves out, and starting one again costs as much as a small job. Threads beyond the usable cores
 * slow every barrier, so those are kept only while some recent region has needed them. */
static inline int threads_to_open(int team) {
    static FC_THREAD_LOCAL int largest, smaller_regions;
    if (team >= largest) {
        largest = team, smaller_regions = 0;
    } else if (++smaller_regions == REGIONS_BEFORE_SHRINKING) {
        int usable = openmp_threads(), needed = team > usable ? team : usable;
        if (largest > needed) largest = needed;
        smaller_regions = 0;
    }
    return largest;
}

/* LLVM's runtime reads its settings at the first call, whichever that is. */
static inline void start_openmp(void) { omp_get_dynamic(); }
#else
#define FC_OPENMP 0

static inline int openmp_threads(void) { return 1; }
static inline void start_openmp(void) {}
#endif

#if defined(_LIBGOMP_OMP_LOCK_DEFINED) && !defined(_WIN32)
#include <pthread.h>

/* A child of fork() has none of libgomp's workers, and would wait for them for ever. So they are
 * dismissed before the fork, and either process starts new ones at its next parallel region.
 * LLVM's runtime sees to this itself. */
static void dismiss_workers(void) { omp_pause_resource_all(omp_pause_soft); }

static inline void survive_fork(void) { pthread_atfork(dismiss_workers, NULL, NULL); }
#else
static inline void survive_fork(void) {}
#endif

#endif
