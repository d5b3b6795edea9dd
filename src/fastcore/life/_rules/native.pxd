from libc.stdint cimport uint8_t


cdef extern from "fastcore/life/_rules/native.h" nogil:
    ctypedef struct Law:
        unsigned birth, survival
        const uint8_t* gates
        int gate_count


cdef inline Law unpack_law(law):
    """A `laws.Law`, which must outlive the result."""
    cdef bytes gates = law.gates
    return Law(law.birth, law.survival, gates, len(gates) // 3)
