"""What a reader of untrusted bytes must withstand.

Each family's `fuzz_targets.py` lists its readers as `TARGETS`. `tests/test_fuzz.py` gives them
seeded mutations, and `make fuzz` gives them coverage-guided ones.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple


class Target(NamedTuple):
    name: str
    seeds: Callable[[Path], list[bytes]]
    """Makes valid inputs, given a scratch folder."""
    read: Callable[[bytes, Path], object]
    """Reads one input, given a scratch folder, and uses the result. It may raise ValueError."""


def all_targets():
    root = Path(__file__).parent.parent
    paths = sorted(root.glob("tests/**/fuzz_targets.py"))
    names = (".".join(path.relative_to(root).with_suffix("").parts) for path in paths)
    return [target for name in names for target in import_module(name).TARGETS]
