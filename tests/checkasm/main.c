/* Runs the checks. run.py builds this, and passes: SEED CASES TIMED FILTER TABLE... */
#include <stdio.h>
#include <stdlib.h>

#include "case.h"
#include "fastcore/runtime/_simd/cpu.h"

enum { MOST_CHECKS = 512, MOST_VARIANTS = 16, MOST_ISAS = 8, TRIES = 3, CALLS_A_TRY = 32 };

static Check checks[MOST_CHECKS];
static int check_count;

void enlist(Check check) {
    assert(check_count < MOST_CHECKS);
    checks[check_count++] = check;
}

static int is_covered(const char *table) {
    int entry_count = 1;
    for (int index = 0; index < entry_count; index++) {
        int found = 0;
        for (const Check *check = checks; check < checks + check_count; check++)
            if (!strcmp(check->table, table) && check->index == index)
                found = 1, entry_count = check->entry_count;
        if (!found) {
            printf("FAILED %s: entry %d, counting from 1, has no check\n", table, index + 1);
            return 0;
        }
    }
    return 1;
}

static int passes(const Check *check, const char *name, uint64_t seed, int cases) {
    for (int number = 0; number < cases; number++) {
        for (int isa = 0; isa < usable_isas(); isa++) {
            Verdict verdict = run_case(check, isa, seed, number, 1);
            if (!*verdict.failure) continue;
            printf("FAILED %s on %s, case %d%s%s: %s\n", name, isa_name(isa), number,
                   *verdict.variant ? ", " : "", verdict.variant, verdict.failure);
            return 0;
        }
    }
    return 1;
}

/* A row for each variant: the mean over its cases of each case's best time for a call. */
static void print_times(const Check *check, const char *name, uint64_t seed, int cases) {
    struct {
        char label[128];
        int cases;
        double seconds[MOST_ISAS];
    } rows[MOST_VARIANTS] = {0}, *row = rows;
    for (int number = 0; number < cases; number++) {
        for (int isa = 0; isa < usable_isas(); isa++) {
            Verdict best = run_case(check, isa, seed, number, CALLS_A_TRY);
            for (int i = 1; i < TRIES; i++) {
                Verdict next = run_case(check, isa, seed, number, CALLS_A_TRY);
                if (next.seconds < best.seconds) best = next;
            }
            assert(best.variant_index < MOST_VARIANTS);
            row = &rows[best.variant_index];
            snprintf(row->label, sizeof row->label, "%s %s", name, best.variant);
            row->seconds[isa] += best.seconds;
        }
        row->cases++;
    }
    for (row = rows; row < rows + MOST_VARIANTS && row->cases; row++) {
        printf("%-44s", row->label);
        for (int isa = 0; isa < usable_isas(); isa++) {
            printf("  %s %8.1f ns", isa_name(isa), row->seconds[isa] / row->cases * 1e9);
            if (isa) printf(" %5.1fx", row->seconds[0] / row->seconds[isa]);
        }
        printf("\n");
    }
}

int main(int count, char **words) {
    assert(count > 5);
    const uint64_t seed = strtoull(words[1], NULL, 10);
    const int cases = atoi(words[2]), timed = atoi(words[3]);
    int failures = 0, ran = 0;
    setvbuf(stdout, NULL, _IOLBF, 0); /* A crash must not lose the lines before it. */
    for (int i = 5; i < count; i++) failures += !is_covered(words[i]);
    for (const Check *check = checks; check < checks + check_count; check++) {
        char name[80];
        snprintf(name, sizeof name, "%s.%s", check->table, check->entry);
        if (!strstr(name, words[4])) continue;
        ran++;
        if (!passes(check, name, seed, cases)) failures++;
        else if (timed) print_times(check, name, seed, cases);
    }
    printf("%d entries, %d cases each, seed %s, on", ran, cases, words[1]);
    for (int isa = 0; isa < usable_isas(); isa++) printf(" %s", isa_name(isa));
    printf(": %d failed\n", failures);
    return failures || !ran;
}
