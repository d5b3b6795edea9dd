/* One parallel region of a loop: whole stages, until a worker has used up its allowance. */
#ifndef FASTCORE_REGION_H
#define FASTCORE_REGION_H

#include "fastcore/runtime/_native/hints.h"
#include "fastcore/runtime/_system/tasks.h"
#include "fastcore/runtime/_system/threads.h"

#ifdef _MSC_VER
#include <intrin.h>
#define fetch_and_add(counter, amount) _InterlockedExchangeAdd64(counter, amount)
#else
#define fetch_and_add(counter, amount) __atomic_fetch_add(counter, amount, __ATOMIC_ACQ_REL)
#endif

/* Counts the threads that have a parallel region open. Adding CLOSED makes the count negative for
 * good, so one atomic step both enters a region and finds out whether that is allowed. */
static int64_t open_regions;
#define CLOSED INT64_MIN

static inline void close_openmp(void) { fetch_and_add(&open_regions, CLOSED); }
static inline int openmp_in_use(void) { return fetch_and_add(&open_regions, 0) != CLOSED; }
static inline void forget_regions(void) { open_regions = 0; }

/* The padding keeps what different threads write in different cache lines. */
typedef struct {
    Task task;
    char padding[128 - sizeof(Task)];
} Worker;

/* Stages take these in turn, so that one can be reset while the other is in use. */
typedef struct {
    int64_t next_task;
    volatile int last_in_region;
    char padding[116];
} StageState;

typedef struct {
    StageState states[2];
    TaskFunction function;
    void *job;
    ptrdiff_t tasks;
    int64_t stage, end;
    int team;
    volatile int stopped;
    Worker workers[MAX_THREADS];
} Loop;

static inline void begin_stage(Loop *loop) {
    for (int worker = 0; worker < loop->team; worker++)
        loop->workers[worker].task = (Task){worker, loop->stage, worker, 0};
    loop->states[loop->stage & 1].next_task = loop->team;
}

static inline void run_tasks(Loop *loop, Task *task) {
    StageState *state = &loop->states[task->stage & 1];
    while (task->index < loop->tasks && task->allowance > 0) {
        TaskStatus status = loop->function(loop->job, task);
        if (status == STOPPED) loop->stopped = 1;
        if (status == FINISHED) {
            if (loop->tasks <= loop->team) task->index = loop->tasks;
            else if (loop->team == 1) task->index++;
            else task->index = fetch_and_add(&state->next_task, 1);
        }
        if (loop->stopped) break;
    }
    if (task->allowance <= 0 || loop->stopped) state->last_in_region = 1;
}

/* Each directive has a function to itself. clang calls the runtime on entry to any function that
 * holds one, and a loop on one thread must not call it, as it may have ended. */
FC_NOINLINE void wait_for_team(void) {
#ifdef _OPENMP
#pragma omp barrier
#endif
}

/* A thread beyond the team only attends the barriers. OpenMP may also give fewer threads than were
 * asked for, and each then acts for several workers. */
static inline void run_stages(Loop *loop, int thread, int threads) {
    for (int64_t stage = loop->stage;; stage++) {
        if (thread == 0) loop->states[~stage & 1].next_task = loop->team;
        for (int worker = thread; worker < loop->team; worker += threads) {
            Task *task = &loop->workers[worker].task;
            if (task->stage != stage) task->stage = stage, task->index = worker;
            run_tasks(loop, task);
        }
        if (stage + 1 == loop->end) return; /* The region ends with a barrier of its own. */
        if (threads > 1) wait_for_team();
        if (loop->states[stage & 1].last_in_region) return;
    }
}

FC_NOINLINE void open_region(Loop *loop) {
#ifdef _OPENMP
#pragma omp parallel num_threads(threads_to_open(loop->team))
    run_stages(loop, omp_get_thread_num(), omp_get_num_threads());
#else
    run_stages(loop, 0, 1);
#endif
}

/* Returns false, with nothing done, once OpenMP has been closed. */
static inline int run_in_parallel(Loop *loop) {
    int allowed = fetch_and_add(&open_regions, 1) >= 0;
    if (allowed) open_region(loop);
    fetch_and_add(&open_regions, -1);
    return allowed;
}

/* Gives each worker this allowance, and moves `stage` past the stages that they finish. Returns
 * the most that one of them spent. */
static inline int64_t run_region(Loop *loop, int64_t allowance) {
    loop->states[0].last_in_region = loop->states[1].last_in_region = 0;
    for (int worker = 0; worker < loop->team; worker++)
        loop->workers[worker].task.allowance = allowance;
    if (loop->team == 1 || !run_in_parallel(loop)) run_stages(loop, 0, 1);

    int64_t least_left = allowance;
    int finished = !loop->stopped;
    for (int worker = 0; worker < loop->team; worker++) {
        const Task *task = &loop->workers[worker].task;
        if (task->allowance < least_left) least_left = task->allowance;
        finished &= task->index >= loop->tasks;
    }
    loop->stage = loop->workers[0].task.stage + finished;
    if (finished) begin_stage(loop);
    return allowance - least_left;
}

#endif
