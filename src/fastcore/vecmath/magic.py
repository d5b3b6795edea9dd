"""How good a magic constant is, and which is the best."""

from fastcore.runtime.checks import integer
from fastcore.vecmath._magic import search
from fastcore.vecmath._roots.methods import check_steps


def worst_error(magic: int, *, steps: int = 1) -> float:
    """The largest relative error of a constant after `steps` Newton steps, in float32.

    It covers every positive normal float32, and is infinite if some result is not finite.

    >>> f"{worst_error(0x5F3759DF):.6e}"
    '1.752339e-03'
    """
    return search.worst_error(integer("magic", magic, low=0, high=2**32 - 1), check_steps(steps))


def best_magic(*, steps: int = 1) -> int:
    """Search for the constant with the smallest `worst_error`.

    >>> hex(best_magic())
    '0x5f375a87'
    """
    return search.best_magic(check_steps(steps))
