"""Keeps a subclass's own attributes through `copy` and `pickle`."""

from collections.abc import Container, Mapping
from typing import Any


def attributes_of(instance: object, *, without: Container[str] = ()) -> dict[str, Any]:
    # Python gives the attributes as a dict, or as two if a subclass has `__slots__`.
    state: Any = object.__getstate__(instance)
    parts = state if isinstance(state, tuple) else [state]
    return {name: part[name] for part in parts for name in part or () if name not in without}


def set_attributes(instance: object, attributes: Mapping[str, Any]) -> None:
    """This works on a frozen dataclass too."""
    for name, value in attributes.items():
        object.__setattr__(instance, name, value)
