/* Random rules, for the checks of life's tables. */
#include "checkasm.h"
#include "fastcore/life/_rules/native.h"

#define RULE_KINDS "B3/S23", "B/S", "circuit"
enum { CONWAY, TOTALISTIC, CIRCUIT };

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
    return rule;
}
