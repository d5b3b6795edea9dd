"""A Gymnasium vector environment that draws its roads, cars and scores in a batch, with no pygame.

python examples/gymnasium_race.py [frames.png]
"""

import sys
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from PIL import Image

from fastcore.raster import Batch, Camera, Font

SIDE, PIECES, HALF_WIDTH, TOP_SPEED, LONGEST = 96, 200, 7, 3, 1000
OBSERVATION = gymnasium.spaces.Box(0, 255, (SIDE, SIDE, 3), np.uint8)
ACTION = gymnasium.spaces.Box(-1, 1, (2,), np.float32)  # Steering to the left, and throttle.
ASPHALT = np.resize([(100, 100, 100), (106, 106, 106)], (PIECES, 3))

# Points are complex numbers, in a world whose y points up. A car's own x points forwards.
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
WHEELS = np.array([1.5 + 1.6j, 1.5 - 1.6j, -1.7 + 1.6j, -1.7 - 1.6j])
CAR = np.vstack([WHEELS[:, None] + CORNERS @ (0.8, 0.4j), CORNERS @ (2.6, 1.2j)])
CAR_COLORS = np.array([(0, 0, 0)] * 4 + [(204, 0, 0)])


def as_pairs(points: np.ndarray) -> np.ndarray:
    return np.stack([points.real, points.imag], axis=-1)


def make_track() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The middle line, the direction along it, and the two edges, which are closed."""
    turn = np.arange(PIECES) * 2 * np.pi / PIECES
    line = (110 + 14 * np.sin(3 * turn) + 9 * np.sin(5 * turn + 1)) * np.exp(1j * turn)
    ahead = np.roll(line, -1) - np.roll(line, 1)
    edges = line + np.array([[1j], [-1j]]) * HALF_WIDTH * ahead / abs(ahead)
    return line, np.angle(ahead), np.hstack([edges, edges[:, :1]])


class Races(gymnasium.vector.VectorEnv):
    """Each car scores a point for each piece of road that it advances, until it leaves the road."""

    metadata: ClassVar = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, num_envs: int = 1) -> None:
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = OBSERVATION, ACTION
        self.observation_space = batch_space(OBSERVATION, num_envs)
        self.action_space = batch_space(ACTION, num_envs)
        self.line, self.directions, (left, right) = make_track()
        self.road = as_pairs(np.c_[left[:-1], right[:-1], right[1:], left[1:]])
        self.kerbs = as_pairs(np.stack([left, right]))
        # The road's pieces share edges, which would show as stripes without supersampling.
        self.batch, self.font = Batch(num_envs, SIDE, SIDE, supersample=3), Font(size=10)
        self.places, self.ended = np.zeros(num_envs, complex), np.zeros(num_envs, bool)
        self.headings, self.speeds = np.zeros((2, num_envs))
        self.pieces, self.scores, self.steps = np.zeros((3, num_envs), np.int64)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self.restart((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        return self.draw(), {}

    def step(self, actions: np.ndarray) -> tuple[Any, ...]:
        steering, throttle = np.clip(actions, -1, 1).T
        self.speeds = np.clip(self.speeds + 0.1 * throttle, 0, TOP_SPEED)
        self.headings += 0.08 * steering * self.speeds
        self.places += self.speeds * np.exp(1j * self.headings)
        distances = abs(self.places[:, None] - self.line)
        advance = (distances.argmin(axis=1) - self.pieces + PIECES // 2) % PIECES - PIECES // 2
        rewards = np.where(self.ended, 0, advance)
        terminated = (distances.min(axis=1) > 2 * HALF_WIDTH) & ~self.ended
        self.pieces = (self.pieces + advance) % PIECES
        self.scores += rewards
        self.steps += 1
        self.restart(self.ended.copy())  # Those that ended on the step before.
        truncated = self.steps >= LONGEST
        self.ended = terminated | truncated
        return self.draw(), rewards.astype(np.float64), terminated, truncated, {}

    def restart(self, which: np.ndarray) -> None:
        starts = self.pieces[which] = self.np_random.integers(0, PIECES, which.sum())
        self.places[which], self.headings[which] = self.line[starts], self.directions[starts]
        self.speeds[which] = self.scores[which] = self.steps[which] = self.ended[which] = 0

    def draw(self) -> np.ndarray:
        batch, forwards = self.batch, np.exp(1j * self.headings)
        centres, angles = self.places + 12 * forwards, np.degrees(self.headings) - 90
        cars = as_pairs(self.places[:, None, None] + CAR * forwards[:, None, None])
        batch.clear((96, 200, 96))
        batch.camera = Camera(centres.real, centres.imag, zoom=1.6, angle=angles, y_up=True)
        batch.polygons(self.road[None], ASPHALT[None])
        batch.polylines(self.kerbs[None], "white", width=0.8)
        batch.polygons(cars, CAR_COLORS[None])
        batch.camera = None
        batch.rects(0, SIDE - 12, SIDE, 12, "black")
        batch.rects(50, SIDE - 9, 42 * self.speeds[:, None] / TOP_SPEED, 6, "orange")
        batch.rects(50, SIDE - 9, 42, 6, "white", outline=1)
        scores = [[f"{score:04}"] for score in self.scores.tolist()]
        batch.text(scores, 2, SIDE - 12, "white", font=self.font)
        return batch.render()


def main(picture: str | None) -> None:
    gymnasium.register("Races-v0", vector_entry_point=Races)
    envs = gymnasium.make_vec("Races-v0", num_envs=32)
    frames, _ = envs.reset(seed=1)
    total = 0.0
    for _ in range(40):
        # This driver sees only the frames, and steers to the side that has more road ahead.
        road = frames[:, 50, :, 1] < 150
        steering = (road[:, : SIDE // 2].sum(axis=1) - road[:, SIDE // 2 :].sum(axis=1)) / 20
        frames, rewards, *_ = envs.step(np.c_[steering, np.full(envs.num_envs, 0.5)])
        total += rewards.sum()
    print(f"Observations have shape {frames.shape}. The mean score is {total / len(frames):.0f}.")
    if picture:
        Image.fromarray(np.hstack(list(frames[:8]))).save(picture)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else None)
