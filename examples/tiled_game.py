"""Collect the coins on a Tiled map, with pygame.sprite groups and a camera that zooms and turns.

The map's objects are its trees, which walkers pass behind, and the points at which walkers start.

python examples/tiled_game.py             # arrows walk, Z and X zoom, A and S turn
python examples/tiled_game.py 90 out.png  # walk by itself for 90 frames, and save the last
"""

import sys
from pathlib import Path

import pygame

from fastcore.raster import Camera, Canvas, Sprite, TileMap

SIZE, TILE = (640, 360), 16
SEA, BUSH, COIN = 0, 4, 5  # Indexes of tiles.


class Walker(pygame.sprite.Sprite):
    """It keeps to the land, and out of the bushes."""

    def __init__(self, island: TileMap, place: tuple[float, float], color: str) -> None:
        super().__init__()
        self.island, self.velocity = island, pygame.Vector2()
        self.image = pygame.Surface((12, 12), pygame.SRCALPHA)
        pygame.draw.circle(self.image, color, (6, 6), 6)
        for x in (3, 7):
            self.image.fill("black", (x, 3, 2, 3))
        self.rect = self.image.get_frect(center=place)
        self.picture = Sprite(self.image)

    def update(self) -> None:
        x, y = (int(at // TILE) for at in self.rect.center + self.velocity)
        if self.island["ground", y, x] == SEA or self.island["things", y, x] == BUSH:
            self.velocity.rotate_ip(110)
        else:
            self.rect.center += self.velocity


class WorldGroup(pygame.sprite.Group):
    """Blits are in the screen's pixels, so a group that the camera moves uses `Canvas.draw`."""

    def draw(self, canvas: Canvas) -> None:
        upright = canvas.camera.angle
        for walker in self:
            x, y = walker.rect.center
            canvas.draw(walker.picture, x, y, angle=upright, anchor=(0.5, 0.5), filter="smooth")


class Token(pygame.sprite.Sprite):
    """One coin of the score, which stays in the screen's corner."""

    def __init__(self, island: TileMap, number: int) -> None:
        super().__init__()
        self.image = pygame.image.frombytes(
            island.tiles[COIN].to_array().tobytes(), (16, 16), "RGBA"
        )
        self.rect = self.image.get_rect(topleft=(8 + 12 * number, 8))


def controls(by_itself: bool) -> tuple[pygame.Vector2, int, int]:
    """Which way to walk, to zoom and to turn."""
    if by_itself:
        return pygame.Vector2(1, 0), 1, 1
    keys = pygame.key.get_pressed()
    right, down = (
        keys[pygame.K_RIGHT] - keys[pygame.K_LEFT],
        keys[pygame.K_DOWN] - keys[pygame.K_UP],
    )
    zooming, turning = keys[pygame.K_z] - keys[pygame.K_x], keys[pygame.K_a] - keys[pygame.K_s]
    return pygame.Vector2(right, down), zooming, turning


def main(last_frame: int | None, screenshot: str | None) -> None:
    pygame.display.init()
    screen = pygame.display.set_mode(SIZE, depth=32)
    canvas, clock = Canvas.wrap(screen), pygame.time.Clock()
    island = TileMap.load(Path(__file__).parent / "island" / "island.tmx")

    walkers, score = WorldGroup(), pygame.sprite.Group()
    for start in island.objects["starts"]:
        if start.type == "player":
            player = Walker(island, (start.x, start.y), "white")
            walkers.add(player)
        else:
            crab = Walker(island, (start.x, start.y), "tomato")
            crab.velocity.from_polar((start.properties["speed"], 40 * start.id))
            walkers.add(crab)

    frame, zoom, angle = 0, 2.0, 0.0
    while frame != last_frame and not pygame.event.get(pygame.QUIT):
        way, zooming, turning = controls(by_itself=screenshot is not None)
        zoom, angle = min(max(zoom * 1.015**zooming, 0.3), 8), angle + 0.5 * turning
        player.velocity = 1.5 * way.rotate(-angle)
        walkers.update()
        x, y = (int(at // TILE) for at in player.rect.center)
        if island["things", y, x] == COIN:
            island["things", y, x] = -1
            score.add(Token(island, len(score)))

        time = frame * 1000 / 60
        canvas.camera = Camera(*player.rect.center, zoom=zoom, angle=angle)
        canvas.clear(island.background)
        canvas.draw_map(island, layers=["ground", "things"], time=time, filter="smooth")
        with canvas.y_sorted():
            canvas.draw_map(island, layers=["trees"], filter="smooth")
            walkers.draw(canvas)
        canvas.draw_map(island, layers=["clouds"], filter="smooth")
        score.draw(canvas)
        canvas.render()

        pygame.display.flip()
        clock.tick(0 if screenshot else 60)
        frame += 1
    if screenshot:
        pygame.image.save(screen, screenshot)
    print(f"Coins: {len(score)}")
    pygame.quit()


if __name__ == "__main__":
    frames, screenshot = [*sys.argv[1:], None, None][:2]
    main(int(frames) if frames else None, screenshot)
