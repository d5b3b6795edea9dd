"""The base of the compiled engines. It spreads their work over threads, and answers Ctrl-C.

An engine says how to load, read and count a row, and how to step a unit. A run is a series of
passes with barriers between them, and many passes share one parallel region. Each thread steps the
same units in every pass, so they stay in its cache.

A call gets either one thread or the whole team, as waking some workers costs as much as waking all.
"""

from libc.stdint cimport INT64_MAX
from libc.string cimport memcpy, memset

from fastcore.runtime._native.budget cimport spend, start_budget
from fastcore.runtime._system.parallel cimport FINISHED, UNFINISHED, parallel_for, parallel_stages
from fastcore.runtime._system.threads cimport team_size


cdef extern from "fastcore/runtime/_system/threads.h":
    enum:
        MAX_THREADS


cdef enum:  # In nanoseconds.
    TIME_TO_WAKE = 160_000  # The shortest job that repays waking the threads.
    TIME_TO_SHARE = 10_000  # The same if they are awake, or are about to be woken anyway.
    PASS_TIME = 20_000_000  # A pass ends with the generation that makes it this long.
    CONVERSION_TIME = 1_000_000  # The longest task that loads or reads rows.


cdef enum:
    FEWEST_SHARES = 4  # Idle workers attend a barrier too, so a small team saves nothing on it.
    LOADS_TO_REPAY = 12  # Another layout is made once it has been missed for as long as these take.


cdef struct Conversion:
    void* driver
    const uint8_t* cells
    uint8_t* out
    Py_ssize_t task_rows


cdef TaskStatus conversion_task(void* data, Task* task) noexcept nogil:
    cdef const Conversion* job = <Conversion*>data
    cdef Py_ssize_t row, first = task.index * job.task_rows
    cdef Py_ssize_t stop = min(first + job.task_rows, (<Driver>job.driver).rows)
    for row in range(first, stop):
        if job.out:
            (<Driver>job.driver).read_row(row, job.out)
        else:
            (<Driver>job.driver).load_row(row, job.cells)
    task.allowance -= <int64_t>((stop - first) * (<Driver>job.driver).row_time)
    return FINISHED


cdef TaskStatus stage_task(void* driver, Task* task) noexcept nogil:
    return (<Driver>driver).run_stage(task)


cdef class Driver:
    cdef void load_row(self, Py_ssize_t row, const uint8_t* cells) noexcept nogil:
        """Take a row from the array of all the worlds."""

    cdef void read_row(self, Py_ssize_t row, uint8_t* out) noexcept nogil:
        """Write a row into the array of all the worlds."""

    cdef int64_t count_row(self, Py_ssize_t row, int64_t* each) noexcept nogil:
        """The row's cells that are not 0. They are added to their worlds' places in any `each`."""

    cdef void step_unit(self, Py_ssize_t unit, Py_ssize_t cut, const Pass* now) noexcept nogil:
        """Take a unit through one stage of a pass."""

    cdef int lay_out(self, int sharers) except -1:
        """Replace the units by empty ones for so many threads. If that fails, change nothing."""

    cdef int begin(self, const Py_ssize_t* shape, bint torus) except -1:
        self.arena = Arena()
        self.worlds, self.height, self.width, self.torus = shape[0], shape[1], shape[2], torus
        self.longest_pass, self.stages, self.cuts = INT64_MAX, 1, 1
        return 0

    cdef int choose_threads(
        self, threads, generations, double least_time, Py_ssize_t separate=1
    ) except -1:
        """Size the team, once the times are known.

        `generations` is what will be run between loading and reading, or None if that is unknown.
        Threads that share a world each need `least_time` of a generation. A `separate` part of the
        batch needs no barrier, and so repays a thread however small it is.
        """
        cdef double time, shares = self.generation_time / least_time
        self.sharers = team_size(threads, shares if shares >= FEWEST_SHARES else 1)
        self.threads = team_size(threads, separate) if separate > self.sharers else self.sharers
        self.settled = threads is not None or generations is not None
        if self.threads > 1 and threads is None and generations is not None:
            time = <int64_t>generations * self.generation_time + 2 * self.rows * self.row_time
            if time < TIME_TO_WAKE:
                self.threads = self.sharers = 1
        # Units so large cost one thread little, and spare the first long call a new layout.
        cdef bint large = self.generation_time >= self.sharers * TIME_TO_SHARE
        self.laid_out_for = self.sharers if large or self.repays_team(self.generation_time) else 1
        return 0

    cdef bint repays_team(self, double time) noexcept:
        return self.settled or time >= TIME_TO_WAKE

    cdef int load(self, const uint8_t* cells) except -1:
        cdef Budget budget = start_budget()
        return self.convert(cells, NULL, &budget)

    cdef int begin_call(self, double time) except -1:
        """Choose the threads for the runs that follow, and in due course the layout too.

        One thread is up to twice as slow on a team's units, so worlds are cut when calls become
        long and joined when they become short. That is soon done: a large world is always cut.
        """
        self.shared = self.repays_team(time)
        cdef int sharers = self.sharers if self.shared else 1
        if sharers == self.laid_out_for or not self.divides_by_team:
            self.misfit_time = 0
            return 0
        self.misfit_time += time
        if self.misfit_time < LOADS_TO_REPAY * self.rows * self.row_time:
            return 0
        cdef Arena arena = Arena()
        cdef uint8_t* cells = <uint8_t*>arena.unset(self.worlds * self.height, self.width)
        self.convert(NULL, cells, NULL)
        self.lay_out(sharers)
        self.laid_out_for, self.misfit_time = sharers, 0
        return self.convert(cells, NULL, NULL)

    @property
    def generation(self):
        return self.start + finished_generations(&self.running, self.stages)

    def population(self, int64_t[::1] each=None):
        cdef Budget budget = start_budget()
        cdef int64_t* counts = NULL if each is None else &each[0]
        cdef int64_t total = 0
        cdef Py_ssize_t row
        with nogil:
            for row in range(self.rows):
                total += self.count_row(row, counts)
                spend(&budget, <int64_t>self.row_time)
        return total

    def read(self, uint8_t[:, :, ::1] out):
        cdef Budget budget = start_budget()
        self.convert(NULL, &out[0, 0, 0], &budget)

    def step(self, int64_t generations):
        cdef Budget budget = start_budget()
        self.begin_call(generations * self.generation_time)
        self.run(generations, &budget)

    cdef int convert(self, const uint8_t* cells, uint8_t* out, Budget* budget) except -1:
        """Load `cells`, or else read into `out`."""
        cdef double time = self.rows * self.row_time
        cdef double least_time = TIME_TO_SHARE if self.settled else TIME_TO_WAKE // 2
        cdef int team = min(self.threads, self.rows) if time >= least_time else 1
        time = min(time / team, <double>CONVERSION_TIME)
        cdef Conversion job = Conversion(
            <void*>self, cells, out, <Py_ssize_t>(time / self.row_time) + 1
        )
        with nogil:
            parallel_for(conversion_task, &job, divide_up(self.rows, job.task_rows), team, budget)
        return 0

    cdef int run(self, int64_t generations, Budget* budget) except -1:
        """Step, and stand at a whole generation even if the budget raises an exception."""
        cdef Py_ssize_t progress[MAX_THREADS]
        cdef int team = min(self.threads, self.units) if self.shared else 1
        cdef int64_t length = <int64_t>(<double>PASS_TIME * team / self.generation_time) + 1
        length = min(length, self.longest_pass)
        cdef int64_t passes = min((generations + length - 1) // length, INT64_MAX // self.stages)
        memset(progress, 0, team * sizeof(Py_ssize_t))
        self.running = Run(generations, length, 0, team, &progress[0])
        try:
            with nogil:
                parallel_stages(
                    stage_task, <void*>self, team, team, budget,
                    &self.running.finished_stages, passes * self.stages,
                )
        finally:
            self.start += finished_generations(&self.running, self.stages)
            self.passes += self.running.finished_stages // self.stages
            self.running.finished_stages = 0
        return 0

    cdef TaskStatus run_stage(self, Task* task) noexcept nogil:
        """Take one worker's units through a stage."""
        cdef const Run* run = &self.running
        cdef int64_t number = task.stage // self.stages, done = number * run.pass_length
        cdef Pass now = Pass(
            self.start + done, min(run.pass_length, run.generations - done), self.passes + number,
            task.stage % self.stages, task.worker,
        )
        cdef Py_ssize_t first = self.units * task.worker // run.team
        cdef Py_ssize_t calls = (self.units * (task.worker + 1) // run.team - first) * self.cuts
        cdef double time = now.length * self.generation_time / (self.units * self.cuts)
        cdef bint can_pause = self.keeps_old_cells and now.length == 1
        cdef Py_ssize_t call, resumed = run.progress[task.worker]
        for call in range(resumed, calls):
            if can_pause and task.allowance <= 0:
                run.progress[task.worker] = call
                return UNFINISHED
            self.step_unit(first + call // self.cuts, call % self.cuts, &now)
            # A pass that cannot pause is charged in its last stage, so that no region ends in it.
            if can_pause or now.stage == self.stages - 1:
                task.allowance -= <int64_t>time + 1
        if resumed:
            run.progress[task.worker] = 0
        return FINISHED


cdef inline int64_t finished_generations(const Run* run, int stages) noexcept:
    return min(run.finished_stages // stages * run.pass_length, run.generations)


cdef class ByteDriver(Driver):
    """Loads, reads and counts for the engines that keep a byte a cell."""

    cdef uint8_t* cells_at(self, Py_ssize_t world, Py_ssize_t y) noexcept nogil:
        """The first cell of a row, in the present generation."""

    cdef void finish_loading(self, Py_ssize_t world, Py_ssize_t y, uint8_t* cells) noexcept nogil:
        """Fill in whatever else follows from a row's cells, such as its halo."""

    cdef int encode(self, Encoding encoding, int states, bint ages) except -1:
        self.encoding, self.highest = encoding, OLDEST if ages else states - 1
        self.oldest_alive = OLDEST if ages else 1
        self.rows, self.row_time = self.worlds * self.height, 10 + self.width / 8.0
        return 0

    cdef void load_row(self, Py_ssize_t row, const uint8_t* cells) noexcept nogil:
        cdef Py_ssize_t x, world = row // self.height, y = row % self.height, width = self.width
        cdef uint8_t state, highest = self.highest, oldest_alive = self.oldest_alive
        cdef uint8_t* out = self.cells_at(world, y)
        cells += row * width
        if self.encoding == STATE:
            for x in range(width):
                out[x] = min(cells[x], highest)
        elif self.encoding == NIBBLES:
            for x in range(width):
                state = min(cells[x], highest)
                out[x] = state << 4 | (<uint8_t>(state - 1) < oldest_alive)
        else:
            for x in range(width):
                out[x] = 255 if cells[x] else 0
        self.finish_loading(world, y, out)

    cdef void read_row(self, Py_ssize_t row, uint8_t* out) noexcept nogil:
        cdef const uint8_t* cells = self.cells_at(row // self.height, row % self.height)
        cdef Py_ssize_t x, width = self.width
        out += row * width
        if self.encoding == STATE:
            memcpy(out, cells, width)
        elif self.encoding == NIBBLES:
            for x in range(width):
                out[x] = cells[x] >> 4
        else:
            for x in range(width):
                out[x] = cells[x] & 1

    cdef int64_t count_row(self, Py_ssize_t row, int64_t* each) noexcept nogil:
        cdef const uint8_t* cells = self.cells_at(row // self.height, row % self.height)
        cdef int64_t count = 0
        cdef Py_ssize_t x
        for x in range(self.width):
            count += cells[x] != 0
        if each:
            each[row // self.height] += count
        return count
