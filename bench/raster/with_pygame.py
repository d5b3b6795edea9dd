"""pygame-ce's fastest ways to draw the scenes.

Sprites are converted to the display's format, and drawn by one `fblits`. Those that are not turned
are tried plain, run-length encoded and premultiplied. Lists of positions are built before the clock
starts.
"""

import numpy as np
import pygame

from bench.raster.scenes import BACKGROUND, HEIGHT, WIDTH


def display():
    pygame.display.init()
    return pygame.display.set_mode((WIDTH, HEIGHT), depth=32)


def surface(pixels, *, encode=False):
    made = pygame.image.frombytes(pixels.tobytes(), pixels.shape[1::-1], "RGBA")
    if pixels[..., 3].min() == 255:
        return made.convert()
    made = made.convert_alpha()
    if encode:
        made.set_alpha(255, pygame.RLEACCEL)
    return made


def centred(image, x, y):
    return image, (x - image.width / 2 + 0.5, y - image.height / 2 + 0.5)


class Pygame:
    name = "pygame-ce"

    @classmethod
    def forms(cls, scene):
        others = () if scene.transformed else ("encoded", "premultiplied")
        return {form: cls(scene, form) for form in ("plain", *others)}

    def __init__(self, scene, form):
        self.scene, self.screen = scene, display()
        sprites = [surface(pixels, encode=form == "encoded") for pixels in scene.sprites]
        self.flags = 0
        if form == "premultiplied":
            sprites = [sprite.convert_alpha().premul_alpha() for sprite in sprites]
            self.flags = pygame.BLEND_PREMULTIPLIED
        self.commands = scene.commands(sprites)
        self.blits = [(sprite, (x, y)) for sprite, x, y, _, _ in self.commands]

    def clear(self):
        self.screen.fill(BACKGROUND)

    def draw(self):
        if not self.scene.transformed:
            self.screen.fblits(self.blits, self.flags)
            return
        turn = pygame.transform.rotozoom if self.scene.filter == "bilinear" else _turn_nearest
        self.screen.fblits(
            centred(turn(sprite, angle, scale), x, y)
            for sprite, x, y, angle, scale in self.commands
        )

    def pixels(self):
        return pygame.surfarray.array3d(self.screen).swapaxes(0, 1)


def _turn_nearest(sprite, angle, scale):
    return pygame.transform.rotate(pygame.transform.scale_by(sprite, scale), angle)


def batch_drawer(scene, background):
    """Draws each frame on one Surface, and blits that into a view of the result."""
    display()
    backdrop = surface(background)
    frame, rotate = backdrop.copy(), pygame.transform.rotate
    commands = scene.commands([surface(pixels) for pixels in scene.sprites])
    count = scene.index.shape[1]
    frames = [commands[start : start + count] for start in range(0, len(commands), count)]

    def draw():
        observations = np.empty((len(frames), frame.height, frame.width, 3), np.uint8)
        for observation, commands in zip(observations, frames, strict=True):
            frame.blit(backdrop)
            frame.fblits(
                [
                    centred(rotate(sprite, angle) if angle else sprite, x, y)
                    for sprite, x, y, angle, _ in commands
                ]
            )
            pygame.image.frombuffer(observation, frame.size, "RGB").blit(frame)
        return observations

    return draw
