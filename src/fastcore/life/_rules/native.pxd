from libc.stdint cimport uint8_t
from libc.string cimport memcpy


cdef extern from "fastcore/life/_rules/native.h" nogil:
    enum:
        MAX_GATES, MAX_STATE_BITS

    ctypedef struct NativeRule:
        unsigned birth, survival
        int states
        int gate_count
        uint8_t gates[3 * MAX_GATES]
        uint8_t table[64]

    bint is_life(const NativeRule* rule)


cdef inline int fill_rule(NativeRule* native, rule) except -1:
    """Copy a `Rule`."""
    cdef bytes gates = rule.gates
    if <size_t>len(gates) > sizeof(native.gates):
        raise OverflowError(f"the circuit of {rule} has more than MAX_GATES gates")
    native.birth, native.survival = rule.counts or (0, 0)
    native.states, native.gate_count = rule.states, len(gates) // 3
    memcpy(native.gates, <const char*>gates, len(gates))
    if gates:
        fill_table(native.table, rule.table)
    return 0


cdef inline void fill_table(uint8_t* table, bytes outcomes) noexcept:
    cdef const uint8_t* by_config = outcomes
    cdef int upper, below
    for upper in range(64):
        table[upper] = 0
        for below in range(8):
            table[upper] |= by_config[64 * below + upper] << (7 - below)
