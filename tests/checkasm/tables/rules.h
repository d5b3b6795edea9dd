/* Random rules, for the checks of life's tables. */
#include "checkasm.h"
#include "fastcore/life/_rules/native.h"

#define RULE_KINDS "B3/S23", "B/S", "circuit"
enum { CONWAY, TOTALISTIC, CIRCUIT };

static inline int outcome_of(const NativeRule *rule, int config) {
    uint8_t wires[11 + MAX_GATES] = {[10] = 1};
    for (int cell = 0; cell < 9; cell++) wires[cell] = config >> cell & 1;
    for (int i = 0; i < rule->gate_count; i++) {
        const uint8_t *gate = rule->gates + 3 * i;
        wires[11 + i] = wires[gate[wires[gate[0]] ? 1 : 2]];
    }
    return wires[10 + rule->gate_count];
}

static inline NativeRule random_rule(int kind) {
    NativeRule rule = {.birth = 1 << 3, .survival = 1 << 2 | 1 << 3, .states = 2};
    if (kind == TOTALISTIC) rule.birth = between(0, 511), rule.survival = between(0, 511);
    if (kind == CIRCUIT) rule.gate_count = awkward(1, MAX_GATES);
    /* Gate i drives wire 11 + i, and reads the one before it, so that every gate counts. */
    for (int i = 0; i < rule.gate_count; i++) {
        rule.gates[3 * i] = between(0, 8);
        rule.gates[3 * i + 1] = 10 + i;
        rule.gates[3 * i + 2] = between(0, 9 + i);
    }
    for (int config = 0; rule.gate_count && config < 512; config++)
        rule.table[config % 64] |= outcome_of(&rule, config) << (7 - config / 64);
    return rule;
}
