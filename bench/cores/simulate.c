/* Stands in for libgomp, and works out how long a program would take on more cores.
 *
 * Each member of a team is a thread with a clock of its own. Only the one whose clock is furthest
 * behind runs, and the processor time that it uses goes on that clock. Turns change at each call of
 * OpenMP, and after `quantum` seconds, so that the counter that hands out tasks works too. It knows
 * regions and barriers, which are all that the package's one parallel loop uses. */
#define _GNU_SOURCE
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

/* Seconds. Those marked * are estimates, as two cores cannot show them. */
#define BARRIER 0.2e-6      /* Passing a barrier at which everyone spins, */
#define BARRIER_EACH 0.1e-6 /* and for each member. * */
#define WAKING 4e-6         /* What waking a sleeper costs the waker, */
#define WOKEN 8e-6          /* how much later the sleeper runs, */
#define WAKING_EACH 1e-6    /* and what each further sleeper adds to both. * */
#define NEW_THREAD 25e-6    /* libgomp ends the workers that a team leaves out, and starts others. */
#define LONGEST_SPIN 100e-6 /* A longer spin starves other processes, and gets no credit. */

enum { MOST = 32 };
typedef struct {
    double clock;
    bool waiting;
    sem_t turn;
    timer_t timer;
} Member;

int cores = 1, slow_cores; /* The last `slow_cores` run at half speed. */
double quantum = 1e-3, serial;
long barriers;

static Member members[MOST];
static int team = 1, pool = 1;
static long ticks;
static double spin, begun, mark, reading_cost, tick_cost;
static void (*body)(void *), *data;
static __thread int me;
static __thread bool in_team;
static __thread volatile bool counting;

static double used(void) { /* By the process, so that work on any other thread counts as serial. */
    struct timespec t;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
    return t.tv_sec + 1e-9 * t.tv_nsec;
}

static void set_timer(double seconds) {
    struct timespec t = {0, seconds * 1e9};
    timer_settime(members[me].timer, 0, &(struct itimerspec){t, t}, NULL);
}

static void start_clock(void) {
    if (in_team) set_timer(quantum);
    mark = used(), counting = true;
}

static void stop_clock(double overhead) {
    counting = false;
    double spent = fmax(used() - mark - reading_cost - overhead, 1e-8);
    members[me].clock += me < cores - slow_cores ? spent : 2 * spent;
    if (in_team) set_timer(0);
    else serial += spent;
}

static void pass_turn(void) {
    int next = -1;
    for (int i = 0; i < team; i++)
        if (!members[i].waiting && (next < 0 || members[i].clock < members[next].clock)) next = i;
    if (next == me) return;
    sem_post(&members[next].turn);
    while (sem_wait(&members[me].turn)) {}
}

static void tick(int signal) {
    if (!counting || !in_team) return;
    stop_clock(tick_cost), ticks++, pass_turn(), start_clock();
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
    stop_clock(0), members[me].waiting = true;
    for (int i = 0; i < team; i++) arrived += members[i].waiting;
    if (arrived == team) {
        release();
        for (int i = 1; i < team; i++) members[i].waiting = at_end;
    }
    pass_turn();
}

static void take_part(void) { start_clock(), body(data), meet(true); }

static void make_timer(void) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMIN};
    event._sigev_un._tid = gettid();
    timer_create(CLOCK_MONOTONIC, &event, &members[me].timer);
}

static void *work(void *number) {
    me = (long)number, in_team = true, make_timer();
    while (sem_wait(&members[me].turn)) {}
    for (;;) take_part();
    return NULL;
}

void GOMP_parallel(void (*function)(void *), void *argument, unsigned size) {
    stop_clock(0);
    body = function, data = argument, team = size < (unsigned)cores ? size : cores;
    members[0].clock += NEW_THREAD * fmax(team - pool, 0), pool = team;
    in_team = true, release(), pass_turn(), take_part();
    in_team = false, team = 1, start_clock();
}

void GOMP_barrier(void) { meet(false), start_clock(); }
int omp_get_num_procs(void) { return cores; }
int omp_get_max_threads(void) { return cores; }
int omp_get_num_threads(void) { return in_team ? team : 1; }
int omp_get_thread_num(void) { return in_team ? me : 0; }

/* A timed call begins with the workers asleep, as they are between a game's frames. */
void begin(void) {
    begun = members[0].clock += 10 * LONGEST_SPIN;
    serial = barriers = ticks = 0, start_clock();
}

double end(void) { return stop_clock(0), members[0].clock - begun; }

static double time_spinning(long turns) { /* The loop in which libgomp waits. */
    double best = 1;
    for (int round = 0; round < 30; round++) {
        begin();
        for (long i = 0; i < turns && counting; i++) {
#ifdef __x86_64__
            __builtin_ia32_pause();
#endif
        }
        best = fmin(best, end());
    }
    return best;
}

/* Starts the threads, and measures the simulator's own costs. `turns` is GOMP_SPINCOUNT. */
void prepare(double turns) {
    sigaction(SIGRTMIN, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
    make_timer();
    for (long i = 0; i < MOST; i++) {
        sem_init(&members[i].turn, 0, 0);
        if (i) pthread_create(&(pthread_t){0}, NULL, work, (void *)i);
    }
    reading_cost = time_spinning(0);
    double turn = time_spinning(100000) / 100000, usual = quantum;
    spin = fmin(turns * turn, LONGEST_SPIN);
    in_team = true, quantum = 25e-6;
    double excess = time_spinning(1e-3 / turn) - 1e-3;
    tick_cost = fmax(excess, 0) / fmax(ticks, 1), in_team = false, quantum = usual;
}
