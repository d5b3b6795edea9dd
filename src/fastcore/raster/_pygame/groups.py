"""Spares `Group.draw` the checks for changed sources that other generators get."""

import copy
import sys
from types import GeneratorType
from typing import Any


def is_plain_group(blits: object) -> bool:
    """Whether this is the generator of pygame's `Group.draw`, and runs none of a game's own code.

    It reads each sprite's `image` and `rect`, so it does run some if a class computes those.
    """
    module = sys.modules.get("pygame.sprite")
    if module is None or not isinstance(blits, GeneratorType) or blits.gi_frame is None:
        return False
    if blits.gi_frame.f_globals is not vars(module):
        return False
    sprites = blits.gi_frame.f_locals.get(".0")  # What a generator expression loops over.
    if type(sprites) is not type(iter([])):
        return False
    kinds = set(map(type, copy.copy(sprites)))
    return all(_only_stores(kind, module.Sprite) for kind in kinds)


def _only_stores(kind: Any, base: Any) -> bool:
    for name in ("image", "rect", "__getattribute__", "__getattr__"):
        attribute = getattr(kind, name, None)
        if attribute is not getattr(base, name, None) and hasattr(attribute, "__get__"):
            return False
    return True
