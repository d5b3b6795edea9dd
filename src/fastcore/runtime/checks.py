"""Argument checks. Each error gives the argument's name, its value and the mend."""

import math
import numbers
import operator
import os
import reprlib
from collections.abc import Callable, Collection
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Function = TypeVar("Function", bound=Callable[..., object] | None)


def integer(name: str, value: Any, *, low: int | None = None, high: int | None = None) -> int:
    """`value` as an int between `low` and `high`, inclusive."""
    try:
        if isinstance(value, bool):
            raise TypeError
        whole = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {brief(value)}") from None
    if low is not None and whole < low:
        raise ValueError(f"{name} must be at least {low:,}, not {brief(whole)}")
    if high is not None and whole > high:
        raise ValueError(f"{name} must be at most {high:,}, not {brief(whole)}")
    return whole


def number(name: str, value: object, *, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a finite float between `low` and `high`, inclusive."""
    real = _real(name, value, "a number")
    if not math.isfinite(real):
        raise ValueError(f"{name} must be finite, not {brief(value)}")
    if real < low:
        raise ValueError(f"{name} must be at least {low:,}, not {brief(value)}")
    if real > high:
        raise ValueError(f"{name} must be at most {high:,}, not {brief(value)}")
    return real


def pair(name: str, value: Any, form: str) -> tuple[Any, Any]:
    """The two items of `value`. `form` says what they are, as in "(width, height)"."""
    try:
        if isinstance(value, str | bytes):
            raise TypeError
        first, second = value
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name} must be {form}, not {brief(value)}") from None
    return first, second


def flag(name: str, value: object) -> bool:
    """`value` as a bool. It may be one of NumPy's, or 1 or 0."""
    if value is True or value is False:
        return value
    if isinstance(value, int | np.integer | np.bool_) and value in (0, 1):
        return bool(value)
    raise TypeError(f"{name} must be True or False, not {brief(value)}")


def thread_count(threads: object) -> int | None:
    """A `threads` argument, checked ahead of its use."""
    return None if threads is None else integer("threads", threads, low=1)


def random_seed(seed: object) -> int:
    """A `seed` argument as an integer of any size and sign. None gives a fresh one."""
    if seed is None:
        return int.from_bytes(os.urandom(8))
    try:
        return integer("seed", seed)
    except TypeError:
        raise TypeError(f"seed must be an integer or None, not {brief(seed)}") from None


def seed_bits(seed: object) -> int:
    """A `seed` argument as 64 bits, for a compiled generator. One that does not fit is hashed."""
    whole = random_seed(seed)
    if 0 <= whole < 2**64:
        return whole
    import hashlib  # It takes 3 ms to load.

    return int.from_bytes(hashlib.blake2b(f"{whole:x}".encode(), digest_size=8).digest())


def callback(name: str, value: Function) -> Function:
    """`value` as a function, or None."""
    if value is None or callable(value):
        return value
    raise TypeError(f"{name} must be a function or None, not {brief(value)}")


def seconds(name: str, value: object) -> float:
    """`value` as a duration: zero or more, and possibly infinite."""
    duration = _real(name, value, "a number of seconds")
    if not duration >= 0:
        raise ValueError(f"{name} must be 0 seconds or more, not {brief(value)}")
    return duration


def time_limit(timeout: object) -> float:
    """The seconds that a `timeout` allows, which are infinite if it is None."""
    return math.inf if timeout is None else seconds("timeout", timeout)


def choice(name: str, value: object, options: Collection[str]) -> str:
    """`value` as one of the strings in `options`."""
    if isinstance(value, str) and value in options:
        return value
    error = ValueError if isinstance(value, str) else TypeError
    raise error(f"{name} must be one of {', '.join(map(repr, options))}, not {brief(value)}")


def output(out: object, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """`out` as a writable array of this shape and type. It may have any strides and byte order."""
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    if out.dtype.newbyteorder("=") != dtype:
        raise TypeError(f"out must have dtype {np.dtype(dtype)}, not {out.dtype}")
    if out.shape != shape:
        raise ValueError(f"out must have shape {shape}, not {out.shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only; pass a writable array, or leave it out")
    return out


def brief(value: object) -> str:
    """A repr for an error message: short, on one line, with control characters escaped."""
    if isinstance(value, int) and value.bit_length() > 256:
        return f"a number of {value.bit_length():,} bits"
    return " ".join(line.strip() for line in _BRIEF.repr(value).splitlines())


def _real(name: str, value: object, kind: str) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be {kind}, not {brief(value)}")
    try:
        return float(value)
    except OverflowError:
        return -math.inf if value < 0 else math.inf


_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 60
