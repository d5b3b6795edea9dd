"""A Gymnasium vector environment that draws all its grey 84x84 observations in one batch.

python examples/gymnasium_mazes.py [frames.png]
"""

import sys
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from PIL import Image

from fastcore.raster import Batch, Camera, Sprite, TileMap

SIDE, CELLS, TILE, LONGEST = 84, 15, 12, 200
FLOOR, WALL, GOAL = range(3)
MOVES = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])
OBSERVATION = gymnasium.spaces.Box(0, 255, (SIDE, SIDE), np.uint8)
ACTION = gymnasium.spaces.Discrete(len(MOVES))


def make_tiles() -> TileMap:
    pixels = np.full((3, TILE, TILE, 3), (30, 34, 48), np.uint8)
    pixels[WALL], pixels[WALL, 1:, 1:] = (70, 70, 90), (120, 116, 140)
    pixels[GOAL, 2:-2, 2:-2] = (255, 200, 40)
    return TileMap(map(Sprite, pixels))


class Mazes(gymnasium.vector.VectorEnv):
    """Each agent walks to the goal in a grid of its own, and sees what is around it."""

    metadata: ClassVar = {
        "render_modes": ["rgb_array"],
        "render_fps": 10,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(self, num_envs: int = 1, render_mode: str | None = None) -> None:
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space, self.single_action_space = OBSERVATION, ACTION
        self.observation_space = batch_space(OBSERVATION, num_envs)
        self.action_space = batch_space(ACTION, num_envs)
        self.tiles, self.batch = make_tiles(), Batch(num_envs, SIDE, SIDE)
        self.cells = np.zeros((num_envs, CELLS, CELLS), np.int64)
        self.places = np.zeros((num_envs, 2), np.int64)
        self.steps, self.ended = np.zeros(num_envs, np.int64), np.zeros(num_envs, bool)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self.restart((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        return self.draw(grey=True), {}

    def step(self, actions: np.ndarray) -> tuple[Any, ...]:
        wanted = self.places + MOVES[actions]
        met = self.cells[np.arange(self.num_envs), wanted[:, 1], wanted[:, 0]]
        self.places[met != WALL] = wanted[met != WALL]
        self.steps += 1
        terminated = (met == GOAL) & ~self.ended
        self.restart(self.ended.copy())  # Those that ended on the step before.
        truncated = self.steps >= LONGEST
        self.ended = terminated | truncated
        return self.draw(grey=True), terminated.astype(np.float64), terminated, truncated, {}

    def render(self) -> tuple[np.ndarray, ...] | None:
        return tuple(self.draw(grey=False)) if self.render_mode else None

    def restart(self, which: np.ndarray) -> None:
        count = int(which.sum())
        cells = np.full((count, CELLS, CELLS), WALL)
        cells[:, 1:-1, 1:-1] = self.np_random.random((count, CELLS - 2, CELLS - 2)) < 0.2
        x, y = self.np_random.integers(1, CELLS - 1, (2, count))
        cells[np.arange(count), y, x] = GOAL
        cells[:, CELLS // 2, CELLS // 2] = FLOOR
        cells[(x == CELLS // 2) & (y == CELLS // 2), 1, 1] = GOAL
        self.cells[which], self.places[which] = cells, CELLS // 2
        self.steps[which], self.ended[which] = 0, False

    def draw(self, grey: bool) -> np.ndarray:
        x, y = TILE * (self.places.T + 0.5)
        self.batch.camera = Camera(x, y)
        self.batch.draw_map(self.tiles, cells=self.cells)
        self.batch.circles(x[:, None], y[:, None], 0.4 * TILE, "white")
        self.batch.camera = None
        self.batch.rects(0, SIDE - 2, SIDE * (1 - self.steps[:, None] / LONGEST), 2, "gray80")
        return self.batch.render(grey=grey)


class Maze(gymnasium.Env):
    """One of them alone, for tools that take no vector environment, such as `check_env`."""

    metadata: ClassVar = {"render_modes": ["rgb_array"], "render_fps": 10}

    def __init__(self, render_mode: str | None = None) -> None:
        self.observation_space, self.action_space = OBSERVATION, ACTION
        self.render_mode, self.mazes = render_mode, Mazes(1, render_mode)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self.mazes.np_random = self.np_random
        return self.mazes.reset()[0][0], {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        frames, reward, terminated, truncated, info = self.mazes.step(np.array([action]))
        return frames[0], float(reward[0]), bool(terminated[0]), bool(truncated[0]), info

    def render(self) -> np.ndarray | None:
        frames = self.mazes.render()
        return frames[0] if frames else None


def main(picture: str | None) -> None:
    gymnasium.register("Mazes-v0", entry_point=Maze, vector_entry_point=Mazes)
    envs = gymnasium.make_vec("Mazes-v0", num_envs=256)
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    frames, _ = envs.reset(seed=1)
    envs.action_space.seed(1)
    goals = 0.0
    for _ in range(60):
        frames, rewards, *_ = envs.step(envs.action_space.sample())
        goals += rewards.sum()
    print(f"Observations have shape {frames.shape}. Random walks reached {goals:.0f} goals.")
    if picture:
        Image.fromarray(np.hstack(list(frames[:8]))).save(picture)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else None)
