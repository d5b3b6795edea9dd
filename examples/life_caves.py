"""Grow a cave map for a game from noise, and save it as caves.png."""

import numpy as np
from PIL import Image

from fastcore import life

FLOOR, ROCK = (222, 205, 170), (58, 48, 44)

# Live cells are floor, so dead edges wall the map in. Each cell follows its block's majority.
noise = np.random.default_rng(7).random((90, 160)) < 0.53
floor = life.step(noise, 8, rule="B5678/S45678", boundary="dead")
Image.fromarray(life.draw(floor, palette=[ROCK, FLOOR], zoom=5)).save("caves.png")
print(f"caves.png is {floor.mean():.0%} floor")
