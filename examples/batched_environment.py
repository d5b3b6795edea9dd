"""256 coin-collecting games that step together, and yield 84x84 observations for an agent.

python examples/batched_environment.py [picture.png]
"""

import sys

import numpy as np
from PIL import Image

from fastcore.raster import Sprite, render_batch

SIDE, COINS = 84, 9


def shape(color: tuple[int, int, int], depth: np.ndarray) -> Sprite:
    """A sprite that is opaque where `depth` is 1 or more, and transparent below 0."""
    alpha = 255 * depth.clip(0, 1)
    return Sprite(np.dstack([np.full((*depth.shape, 3), color), alpha]).astype(np.uint8))


class CoinGames:
    """Each game has a ship, which is object 0, and coins. An action turns the ship: -1, 0 or 1."""

    def __init__(self, games: int, seed: int = 0) -> None:
        rng = np.random.default_rng(seed)
        y, x = np.mgrid[-5.5:6, -5.5:6]
        self.sprites = [
            shape((90, 220, 255), (7 - x) * 0.4 - abs(y)),
            shape((255, 200, 40), 3.5 - np.hypot(x, y)),
        ]
        self.floor = Sprite(20 + 10 * ((np.indices((SIDE, SIDE)) // 12).sum(axis=0) % 2))
        self.x, self.y = rng.uniform(0, SIDE, (2, games, 1 + COINS))
        self.angle = np.zeros((games, 1 + COINS))
        self.index = np.tile([0] + [1] * COINS, (games, 1))

    def observe(self) -> np.ndarray:
        return render_batch(
            self.sprites,
            self.index,
            self.x,
            self.y,
            angle=self.angle,
            anchor=(0.5, 0.5),
            size=(SIDE, SIDE),
            background=self.floor,
        )

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns the observations and the rewards."""
        self.angle[:, 0] += 20 * actions
        heading = np.radians(self.angle[:, 0])
        self.x[:, 0] = (self.x[:, 0] + 2 * np.cos(heading)) % SIDE
        self.y[:, 0] = (self.y[:, 0] - 2 * np.sin(heading)) % SIDE
        taken = (np.hypot(self.x - self.x[:, :1], self.y - self.y[:, :1]) < 6) & (self.index == 1)
        self.index[taken] = -1  # Draws nothing.
        return self.observe(), taken.sum(axis=1)


if __name__ == "__main__":
    games, agent, score = CoinGames(256), np.random.default_rng(1), 0
    for _ in range(50):
        observations, rewards = games.step(agent.integers(-1, 2, 256))
        score += rewards.sum()
    print(f"Observations of shape {observations.shape}; a random agent took {score} coins.")
    if len(sys.argv) > 1:
        Image.fromarray(np.hstack(observations[:8])).save(sys.argv[1])
