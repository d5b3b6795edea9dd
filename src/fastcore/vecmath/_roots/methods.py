"""The ways to compute 1/sqrt(x)."""

from fastcore.runtime.checks import choice, integer

# In the order of `Method` in kernels.h.
METHODS = ("quake", "lomont", "tuned", "hardware", "exact")
MAX_STEPS = 3


def check_method(method: object) -> int:
    """The method's number."""
    return METHODS.index(choice("method", method, METHODS))


def check_steps(steps: object) -> int:
    return integer("steps", steps, low=0, high=MAX_STEPS)
