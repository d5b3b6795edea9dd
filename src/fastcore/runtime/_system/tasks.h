/* What a parallel loop and its tasks say to each other. parallel.pxd describes it. */
#ifndef FASTCORE_TASKS_H
#define FASTCORE_TASKS_H

#include <stddef.h>
#include <stdint.h>

typedef enum { UNFINISHED, FINISHED, STOPPED } TaskStatus;

typedef struct {
    ptrdiff_t index;
    int64_t stage;
    int worker;
    int64_t allowance;
} Task;

typedef TaskStatus (*TaskFunction)(void *job, Task *task);

#endif
