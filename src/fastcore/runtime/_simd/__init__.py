"""The vector layer, and the choice of instruction set. Start with `simd.h`."""
