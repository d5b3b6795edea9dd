/* Stands in for libgomp, and works out how long a program would take on more cores.
 *
 * Each member of a team is a coroutine with a clock of its own. Only the one whose clock is
 * furthest behind runs, and the processor time that it uses goes on that clock. Turns change at
 * each barrier and after each task, so the next task goes to the member that would be free first.
 * With threads, the scheduler's own work would fall on the clocks at random. */
#include <math.h>
#include <stdbool.h>
#include <time.h>
#include <ucontext.h>

#include "fastcore/runtime/_system/tasks.h"

/* Seconds. Those marked * are estimates, as two cores cannot show them. */
#define BARRIER 0.2e-6      /* Passing a barrier at which everyone spins, */
#define BARRIER_EACH 0.1e-6 /* and for each member. * */
#define WAKING 4e-6         /* What waking a sleeper costs the waker, */
#define WOKEN 8e-6          /* how much later the sleeper runs, */
#define WAKING_EACH 1e-6    /* and what each further sleeper adds to both. * */
#define NEW_THREAD 25e-6    /* libgomp ends the workers that a team leaves out, and starts others. */
#define NEXT_TASK 0.1e-6    /* Taking a task from the shared counter. */

enum { MOST = 32, STACK_BYTES = 8 << 20 };

typedef struct {
    double clock;
    bool waiting;
    ucontext_t context;
} Member;

int cores = 1, slow_cores; /* The last `slow_cores` run at half speed. */
double serial;
long barriers;

static Member members[MOST];
static int team = 1, pool = 1, me;
static double spin, mark, reading_cost;
static void (*body)(void *), *data;

static double used(void) { /* By the process, so that work on any other thread counts as serial. */
    struct timespec t;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
    return t.tv_sec + 1e-9 * t.tv_nsec;
}

static void start_clock(void) { mark = used(); }

static void stop_clock(void) {
    double spent = fmax(used() - mark - reading_cost, 1e-8);
    members[me].clock += me < cores - slow_cores ? spent : 2 * spent;
    if (team == 1) serial += spent;
}

static void pass_turn(void) {
    int next = -1;
    for (int i = 0; i < team; i++)
        if (!members[i].waiting && (next < 0 || members[i].clock < members[next].clock)) next = i;
    if (next == me) return;
    Member *from = &members[me];
    me = next;
    swapcontext(&from->context, &members[next].context);
}

/* The last member has reached a barrier. Those who waited longer than the spin are asleep. */
static void release(void) {
    int last = 0, sleepers = 0;
    for (int i = 0; i < team; i++)
        if (members[i].clock > members[last].clock) last = i;
    double now = members[last].clock;
    for (Member *m = members; m < members + team; m++) {
        double delay = now - m->clock > spin ? WOKEN + WAKING_EACH * sleepers++ : 0;
        m->clock = now + BARRIER + BARRIER_EACH * team + delay, m->waiting = false;
    }
    if (sleepers) members[last].clock += WAKING + WAKING_EACH * (sleepers - 1);
    barriers++;
}

static void meet(bool at_end) {
    int arrived = 0;
    stop_clock();
    members[me].waiting = true;
    for (int i = 0; i < team; i++) arrived += members[i].waiting;
    if (arrived == team) {
        release();
        for (int i = 1; i < team; i++) members[i].waiting = at_end;
    }
    pass_turn();
}

static void take_part(void) {
    start_clock();
    body(data);
    meet(true);
}

static void work(void) {
    for (;;) take_part();
}

void GOMP_parallel(void (*function)(void *), void *argument, unsigned size) {
    stop_clock();
    body = function, data = argument, team = size < (unsigned)cores ? size : cores;
    members[0].clock += NEW_THREAD * fmax(team - pool, 0), pool = team;
    release();
    pass_turn();
    take_part();
    team = 1;
    start_clock();
}

void GOMP_barrier(void) {
    meet(false);
    start_clock();
}

int omp_get_num_procs(void) { return cores; }
int omp_get_max_threads(void) { return cores; }
int omp_get_num_threads(void) { return team; }
int omp_get_thread_num(void) { return me; }

/* OpenMP does not see tasks, so the package's parallel loop is wrapped too. */
int (*parallel_stages)(TaskFunction, void *job, ptrdiff_t tasks, int workers, void *budget,
                       int64_t *stage, int64_t end);

typedef struct {
    TaskFunction function;
    void *job;
} Wrapped;

static TaskStatus run_task(void *job, Task *task) {
    Wrapped *wrapped = job;
    TaskStatus status = wrapped->function(wrapped->job, task);
    if (team > 1) {
        stop_clock();
        members[me].clock += NEXT_TASK;
        pass_turn();
        start_clock();
    }
    return status;
}

int wrapped_stages(TaskFunction function, void *job, ptrdiff_t tasks, int workers, void *budget,
                   int64_t *stage, int64_t end) {
    return parallel_stages(run_task, &(Wrapped){function, job}, tasks, workers, budget, stage, end);
}

void *PyObject_CallNoArgs(void *function);
void Py_DecRef(void *object);

/* The seconds of a Python call. It begins with the workers asleep, as between a game's frames. */
double timed(void *function) {
    const double begun = members[0].clock += 10 * spin;
    serial = barriers = 0;
    start_clock();
    Py_DecRef(PyObject_CallNoArgs(function));
    stop_clock();
    return members[0].clock - begun;
}

/* Makes the coroutines, and measures the cost of reading a clock. */
void prepare(double spin_seconds) {
    static char stacks[MOST][STACK_BYTES];
    spin = spin_seconds, reading_cost = 1;
    for (int i = 1; i < MOST; i++) {
        getcontext(&members[i].context);
        members[i].context.uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = STACK_BYTES};
        makecontext(&members[i].context, work, 0);
    }
    for (int round = 0; round < 100; round++) {
        start_clock();
        reading_cost = fmin(used() - mark, reading_cost);
    }
}
