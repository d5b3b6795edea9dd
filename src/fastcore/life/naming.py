"""`named`: the well-known patterns of B3/S23."""

from difflib import get_close_matches

from fastcore.life._objects.names import NAMES
from fastcore.life.pattern import Pattern, loads
from fastcore.runtime.checks import brief

# These do not repeat as a whole, so they have no apgcode.
_RUNS = {
    "R-pentomino": "b2o$2o$bo!",
    "B-heptomino": "ob2o$3o$bo!",
    "pi-heptomino": "3o$obo$obo!",
    "Herschel": "o$3o$obo$2bo!",
    "acorn": "bo$3bo$2o2b3o!",
    "diehard": "6bo$2o$bo3b3o!",
    "Gosper glider gun": (
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
        "11bo3bo$12b2o!"
    ),
    "Simkin glider gun": (
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$"
        "21b3o$23bo!"
    ),
}
_CODES = {name: code for code, name in NAMES.items()}
_SHORT_NAMES = {
    "lwss": "lightweight spaceship",
    "mwss": "middleweight spaceship",
    "hwss": "heavyweight spaceship",
    "eater1": "eater",
    "gospergun": "Gosper glider gun",
    "simkingun": "Simkin glider gun",
}


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


_KNOWN = {_key(name): name for name in (*_CODES, *_RUNS)} | _SHORT_NAMES


def named(name: str) -> Pattern:
    """A well-known pattern, with its corner at (0, 0). Case, spaces and punctuation are ignored.

    It knows the common objects that a census names, the R-pentomino, B-heptomino, pi-heptomino,
    Herschel, acorn and diehard, and the Gosper and Simkin glider guns.

    >>> pentomino = named("r pentomino")
    >>> pentomino.name, pentomino.bounds
    ('R-pentomino', (0, 0, 3, 3))
    """
    if not isinstance(name, str):
        raise TypeError(f"name must be a string such as 'glider', not {brief(name)}")
    if not (found := _KNOWN.get(key := _key(name))):
        near = [each for each in _KNOWN if len(key) > 2 and key in each]
        near += get_close_matches(key[:50], _KNOWN, cutoff=0)
        offered = list(dict.fromkeys(repr(_KNOWN[each]) for each in near))[:3]
        raise ValueError(f"no pattern is named {brief(name)}; the nearest: {', '.join(offered)}")
    pattern = loads(_RUNS[found]) if found in _RUNS else Pattern.from_apgcode(_CODES[found])
    return pattern.with_notes(name=found)
