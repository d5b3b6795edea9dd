/* Kernels between a row of pixels and its `n` rows of samples, of which a pixel has n by n. */
#ifndef FASTCORE_RASTER_SAMPLES_H
#define FASTCORE_RASTER_SAMPLES_H

#include "fastcore/raster/_scene/types.h"

/* `n` is from 2 to MAX_SUPERSAMPLE. Nothing past the rows' ends is touched. */
typedef struct {
    /* The pixels may be at the start of the last row of samples. */
    void (*repeat)(uint8_t *samples, ptrdiff_t pitch, const uint8_t *pixels, int count, int n);
    /* The means are rounded half up. They may go to the start of the first row of samples. */
    void (*average)(uint8_t *pixels, const uint8_t *samples, ptrdiff_t pitch, int count, int n);
} SampleKernels;

FC_DECLARE_KERNELS(SampleKernels, sample_kernels)

#endif
