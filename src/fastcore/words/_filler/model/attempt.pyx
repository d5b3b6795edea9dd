"""Runs searches of either kind side by side."""

from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._system.parallel cimport FINISHED, Task, TaskStatus, parallel_for


cdef struct Slice:
    void** searches
    int64_t work


cdef class Attempt:
    cdef void search(self, int64_t work) noexcept nogil:
        """Each kind defines this: do that much more work, or as much as it needs to stop."""

    @staticmethod
    def advance(list searches, int64_t work, int team):
        cdef int i, count = len(searches)
        cdef Arena arena = Arena()
        cdef Slice job = Slice(<void**>arena.unset(count, sizeof(void*)), work)
        for i in range(count):
            job.searches[i] = <void*><Attempt?>searches[i]
        with nogil:
            parallel_for(run_slice, &job, count, min(team, count), NULL)


cdef TaskStatus run_slice(void* job, Task* task) noexcept nogil:
    (<Attempt>(<Slice*>job).searches[task.index]).search((<Slice*>job).work)
    return FINISHED
