"""How the package's objects pickle and copy.

A class keeps all that cannot be pickled in one attribute. Its `__getstate__` gives what rebuilds
that, along with `attributes_of` the rest, so a subclass's own attributes survive too.
"""

from collections.abc import Container, Mapping
from contextlib import suppress
from typing import Any

from fastcore.runtime.caching import lazy


def name_by_package(package: Mapping[str, Any]) -> None:
    """Have pickles name what a package exports by its path, which stays when a file moves.

    A package's `__init__` passes its `globals()`.
    """
    for name in package["__all__"]:
        with suppress(AttributeError, TypeError):  # A constant, or an extension type.
            package[name].__module__ = package["__name__"]


def attributes_of(instance: object, *, without: Container[str] = ()) -> dict[str, Any]:
    """All but `without`, and those that are `lazy`."""
    # Python gives the attributes as a dict, or as two if a subclass has `__slots__`.
    state: Any = object.__getstate__(instance)
    parts = state if isinstance(state, tuple) else [state]
    return {
        name: part[name]
        for part in parts
        for name in part or ()
        if name not in without and not isinstance(getattr(type(instance), name, None), lazy)
    }


def set_attributes(instance: object, attributes: Mapping[str, Any]) -> None:
    """This works on a frozen dataclass too."""
    for name, value in attributes.items():
        object.__setattr__(instance, name, value)
