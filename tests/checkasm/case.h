/* What main.c needs of case.c, which holds the state of the case that is running. */
#ifndef CHECKASM_CASE_H
#define CHECKASM_CASE_H

#include "checkasm.h"

typedef struct {
    char failure[200]; /* Empty if there was none. */
    char variant[32];
    int variant_index;
    double seconds; /* For one call. */
} Verdict;

/* Runs a case, with `calls` calls of the kernel. A run on the baseline sets what the runs that
 * follow it must match. */
Verdict run_case(const Check *check, int isa, uint64_t seed, int number, int calls);

#endif
