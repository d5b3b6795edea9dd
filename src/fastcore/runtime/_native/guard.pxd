"""Keeps a second thread, or a signal handler, out of a mutable object that is in use."""


cdef extern from "fastcore/runtime/_native/guard.h" nogil:
    ctypedef struct Guard:
        pass

    bint try_claim(Guard* guard)
    void release(Guard* guard)


cdef inline int claim(Guard* guard, str owner) except -1:
    """Take the guard, which starts zeroed. Release it in a `finally`."""
    if not try_claim(guard):
        raise RuntimeError(
            f"this {owner} is in use by another thread, or by a call that has not returned; "
            "give each thread its own, or hold a lock"
        )
    return 0
