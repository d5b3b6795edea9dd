"""A small pygame-ce game, drawn straight onto the display.

The left and right arrow keys steer, up and down change the speed, and Escape quits.

python examples/pygame_game.py            # play
python examples/pygame_game.py 90 out.png  # stop after 90 frames, and save the last
"""

import sys

import numpy as np
import pygame

from fastcore.raster import Canvas, Sprite

WIDTH, HEIGHT, TILE = 640, 360, 16
CENTRE = (0.5, 0.5)
rng = np.random.default_rng(3)


def make_sprites() -> tuple[list[Sprite], Sprite, Sprite]:
    """Tiles, a ship and a spark. A real game would call Sprite.load("sheet.png").split(16, 16)."""
    ground = [(14, 36, 84), (22, 60, 116), (150, 136, 92), (44, 96, 52), (26, 68, 42)]
    sheet = np.repeat(ground, TILE, axis=0) + rng.integers(0, 14, (TILE, len(ground) * TILE, 1))
    ship = pygame.Surface((32, 32), pygame.SRCALPHA)
    pygame.draw.polygon(ship, "white", [(31, 16), (1, 3), (9, 16)])
    pygame.draw.polygon(ship, "gray70", [(31, 16), (1, 29), (9, 16)])
    spark = np.full((16, 16, 4), 255, np.uint8)
    spark[..., 3] = 255 * (1 - np.hypot(*np.mgrid[-1:1:16j, -1:1:16j])).clip(0) ** 2
    return Sprite(sheet).split(TILE, TILE), Sprite(ship), Sprite(spark)


def terrain(column: np.ndarray, row: np.ndarray) -> np.ndarray:
    height = np.sin(column / 5 + 2 * np.sin(row / 7)) + np.sin(row / 4 + np.sin(column / 9))
    return np.digitize(height, [-0.5, 0.2, 0.5, 1.3])


def read_events(held: set[int]) -> bool:
    """Keep `held` to the keys that are down. Returns False once the player quits."""
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            return False
        if event.type == pygame.KEYDOWN:
            if event.key == pygame.K_ESCAPE:
                return False
            held.add(event.key)
        elif event.type == pygame.KEYUP:
            held.discard(event.key)
    return True


def main(last_frame: int | None, screenshot: str | None) -> None:
    pygame.display.init()
    screen = pygame.display.set_mode((WIDTH, HEIGHT), depth=32)
    canvas, clock = Canvas.wrap(screen), pygame.time.Clock()
    tiles, ship, spark = make_sprites()
    rows, columns = np.mgrid[: HEIGHT // TILE + 2, : WIDTH // TILE + 2].reshape(2, -1)

    # Positions are complex numbers, x + yj. The player is ship 0, and the rest give chase.
    places = rng.uniform(-300, 300, 25) + 1j * rng.uniform(-200, 200, 25)
    headings = np.exp(1j * rng.uniform(0, 2 * np.pi, 25))
    tints = rng.integers((200, 40, 40), (256, 220, 256), (25, 3))
    places[0], tints[-1] = 0, 255
    sparks = np.tile(places, (30, 1))  # A row for each of the last 30 frames, newest first.
    life = np.repeat(np.linspace(1, 0, 30), 25)

    frame, held, speeds = 0, set(), np.full(25, 2.5)
    while frame != last_frame and read_events(held):
        turns = 0.02 * np.sign(np.angle((places[0] - places) / headings))
        turns[0] = 0.06 * ((pygame.K_RIGHT in held) - (pygame.K_LEFT in held))
        speeds[0] = 2.5 + 1.5 * ((pygame.K_UP in held) - (pygame.K_DOWN in held))
        headings *= np.exp(1j * turns)
        places += speeds * headings
        sparks = np.vstack([places - 10 * headings, sparks[:-1]])
        sparks += rng.normal(0, 0.5, sparks.shape) + 1j * rng.normal(0, 0.5, sparks.shape)
        camera = places[0] - complex(WIDTH, HEIGHT) / 2

        column, row = columns + camera.real // TILE, rows + camera.imag // TILE
        canvas.draw_many(
            tiles, terrain(column, row), column * TILE - camera.real, row * TILE - camera.imag
        )
        at = sparks.ravel() - camera
        fire = {"tint": (255, 140, 50), "alpha": 255 * life, "scale": 1.6 - life, "blend": "add"}
        canvas.draw_many([spark], 0, at.real, at.imag, anchor=CENTRE, **fire)
        at, angle = places[::-1] - camera, -np.angle(headings[::-1], deg=True)  # The player on top.
        canvas.draw_many(
            [ship], 0, at.real, at.imag, angle=angle, tint=tints, anchor=CENTRE, filter="bilinear"
        )
        canvas.render()

        pygame.draw.rect(screen, "white", (8, 8, frame % 120, 4))  # pygame can draw on top.
        pygame.display.flip()
        clock.tick(0 if screenshot else 60)
        frame += 1
    if screenshot:
        pygame.image.save(screen, screenshot)
    pygame.quit()


if __name__ == "__main__":
    frames, screenshot = [*sys.argv[1:], None, None][:2]
    main(int(frames) if frames else None, screenshot)
