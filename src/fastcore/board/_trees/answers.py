"""Checks what a user's evaluator and rules return. The forest checks the numbers themselves."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime.checks import brief

Reals: TypeAlias = NDArray[np.float64]


def parts(function: str, answer: object, names: tuple[str, ...]) -> Any:
    if not isinstance(answer, tuple | list) or len(answer) != len(names):
        raise TypeError(f"{function} must return ({', '.join(names)}), not {brief(answer)}")
    return answer


def reals(function: str, name: str, value: object) -> Reals:
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{function} must return {name} that are numbers, not {brief(value)}")
    return array.astype(np.float64, order="C")


def evaluation(answer: object, count: int, actions: int) -> tuple[Reals, Reals]:
    priors, values = parts("evaluate", answer, ("priors", "values"))
    priors, values = reals("evaluate", "priors", priors), reals("evaluate", "values", values)
    if priors.shape != (count, actions) or values.shape not in ((count,), (count, 1)):
        raise ValueError(
            f"evaluate must return priors of shape {(count, actions)} and values of shape "
            f"{(count,)}, not {priors.shape} and {values.shape}"
        )
    return priors, values.reshape(count)


def fault_of(priors: Reals, value: float, legal: list[int]) -> str:
    if np.isnan(value) or np.isnan(priors).any():
        return f"NaN {'as the value' if np.isnan(value) else 'among the priors'}"
    if abs(value) > 1:
        return f"the value {value:g}, but a value is from -1 to 1"
    if (least := priors[legal].min()) < 0:
        return f"the prior {least:g}, but priors are probabilities; apply softmax to logits"
    return "priors whose sum is infinite"
