"""The kernels that read a grid of equal cells as one picture."""
