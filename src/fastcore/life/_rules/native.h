/* A rule in the form that the plane's kernels take: see laws.py. */
#ifndef FASTCORE_LIFE_LAW_H
#define FASTCORE_LIFE_LAW_H

#include <stdint.h>

typedef struct {
    unsigned birth, survival; /* Bit n is the outcome with n neighbours. */
    const uint8_t *gates;     /* A circuit, which takes their place if it has any gates. */
    int gate_count;
} Law;

#endif
