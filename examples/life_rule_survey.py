"""Which rules keep a soup alive? Run 200 small soups under each, as one batch."""

import numpy as np

from fastcore import life

RULES = {
    "Life": "B3/S23",
    "HighLife": "B36/S23",
    "Maze": "B3/S12345",
    "Just Friends": "B2-a/S12",
    "Brian's Brain": "/2/3",
}

soups = np.random.default_rng(1).random((200, 64, 64)) < 0.35
for name, rule in RULES.items():
    alive = life.step(soups, 500, rule=rule) == 1
    densities = alive.mean(axis=(1, 2))
    print(f"{name:<14} {densities.mean():6.1%} alive, ± {densities.std():.1%}")
