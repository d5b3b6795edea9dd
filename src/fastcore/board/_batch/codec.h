/* Packing and unpacking. A batch is `count` boards of `size` cells, one after another. */
#ifndef FASTCORE_BOARD_CODEC_H
#define FASTCORE_BOARD_CODEC_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/runtime/_simd/dispatch.h"

typedef struct {
    /* The first two return whether every board is valid. */
    int (*pack)(const uint8_t *cells, uint8_t *packed, size_t count, size_t size, int big);
    int (*check)(const uint8_t *packed, size_t count, size_t size, int big);
    void (*unpack)(const uint8_t *packed, uint8_t *cells, size_t count, size_t size, int big);
} CodecKernels;

FC_DECLARE_KERNELS(CodecKernels, codec_kernels)

#endif
