"""Every reader gives a result or a ValueError for seeded mutations of valid input, quickly."""

import contextlib
import random
import time

import pytest

from tests.fuzzing import all_targets

MUTANTS = 300
MAX_SECONDS = 10  # Of processor time for one mutant, as in `make fuzz`.
TOKENS = [b"\0", b"\xff", b"\n", b"\r", b" ", b"-1", b"0", b"9" * 12, b"9" * 25, "é".encode()]


def mutate(sample, others, rng):
    data = bytearray(sample)
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randint(0, len(data))
        end = start + rng.choice([0, 1, 1, 4, 30])
        donor = rng.choice(others)
        at = rng.randint(0, len(donor))
        match rng.randrange(6):
            case 0:
                del data[start:]
            case 1:
                del data[start:end]
            case 2:
                data[start:end] = rng.choice(TOKENS)
            case 3:
                data[start:end] = donor[at : at + rng.randint(1, 20)]
            case 4:
                data[start:end] *= rng.choice([2, 50])
            case 5:
                data[start : start + 1] = rng.randbytes(1)
    return bytes(data)


@pytest.mark.parametrize("target", all_targets(), ids=lambda target: target.name)
def test_mutated_input(target, tmp_path):
    seeds = target.seeds(tmp_path)
    assert seeds
    for seed in seeds:
        target.read(seed, tmp_path)
    rng = random.Random(target.name)
    for _ in range(MUTANTS):
        mutant = mutate(rng.choice(seeds), seeds, rng)
        # If the process dies, this file holds the cause.
        (tmp_path / "last-mutant").write_bytes(mutant)
        start = time.process_time()
        with contextlib.suppress(ValueError):
            target.read(mutant, tmp_path)
        assert time.process_time() - start < MAX_SECONDS
