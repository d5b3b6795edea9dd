"""What a reader of untrusted bytes must withstand.

Each family's `fuzz_targets.py` lists its readers as `TARGETS`. `tests/test_fuzz.py` gives them
seeded mutations, and `make fuzz` gives them coverage-guided ones.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Target(NamedTuple):
    name: str
    seeds: Callable[[Path], list[bytes]]
    """Makes valid inputs, given a scratch folder."""
    read: Callable[[bytes, Path], object]
    """Reads one input, given a scratch folder, and uses the result. It may raise ValueError."""
