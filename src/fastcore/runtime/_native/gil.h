/* Makes it safe for a kernel to outlive the interpreter. setup.py puts this ahead of every module.
 *
 * A daemon thread may be inside a kernel while Python shuts down. PyGILState_Ensure, which Cython
 * calls for `with gil` and on each error path, then crashes. PyGILState_Check, which it calls
 * before a `prange`, answers yes for every thread. Both are replaced here.
 */
#ifndef FASTCORE_GIL_H
#define FASTCORE_GIL_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#if PY_VERSION_HEX < 0x030D0000
#define PyThreadState_GetUnchecked _PyThreadState_UncheckedGet
#endif

#ifdef _WIN32
/* Declared here, as windows.h would put its many macros into every module. */
__declspec(dllimport) void __stdcall Sleep(unsigned long milliseconds);
static inline void sleep_for_ever(void) { for (;;) Sleep(1000); }
#else
#include <unistd.h>
static inline void sleep_for_ever(void) { for (;;) pause(); }
#endif

static inline int holds_gil(void) {
    PyThreadState *own = PyGILState_GetThisThreadState();
    return own && own == PyThreadState_GetUnchecked();
}

/* Never returns to a daemon thread once Python has begun to shut down. */
static inline PyGILState_STATE take_gil(void) {
    PyThreadState *own = PyGILState_GetThisThreadState();
    if (!own && !Py_IsInitialized()) sleep_for_ever();
    if (!own || own == PyThreadState_GetUnchecked()) return PyGILState_Ensure();
    /* This is how a blocking call comes back, and it stops the thread if that is too late. Asking
     * first would not do, as Python could end between the question and the call. */
    PyEval_RestoreThread(own);
    PyGILState_Ensure(); /* Counts the hold, for PyGILState_Release. */
    return PyGILState_UNLOCKED;
}

#define PyGILState_Check holds_gil
#define PyGILState_Ensure take_gil

#endif
