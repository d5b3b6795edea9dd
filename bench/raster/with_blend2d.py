"""blend2d-python's fastest way to draw the scenes: `blit_image` on premultiplied pixels.

Points are built before the clock starts. The binding has no choice of filter: it is bilinear.
"""

import math
import tempfile

import blend2d
from PIL import Image

from bench.raster.scenes import BACKGROUND, HEIGHT, WIDTH


def image(pixels):
    """The binding takes pixels from files only."""
    made = blend2d.BLImage()
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(pixels).save(f"{folder}/sprite.png")
        made.readFromFile(f"{folder}/sprite.png")
    return made


class Blend2d:
    name = "blend2d-python"

    def __init__(self, scene):
        self.scene, self.frame = scene, blend2d.BLImage(WIDTH, HEIGHT)
        self.context = blend2d.BLContext(self.frame)
        self.commands = scene.commands([image(pixels) for pixels in scene.sprites])
        self.blits = [(blend2d.BLPoint(x, y), sprite) for sprite, x, y, _, _ in self.commands]
        height, width, _ = scene.sprites[0].shape
        self.corner = blend2d.BLPoint(-scene.anchor[0] * width, -scene.anchor[1] * height)

    def clear(self):
        # The binding takes and gives colours as BGRA.
        self.context.set_fill_style((*((value + 0.5) / 255 for value in BACKGROUND[::-1]), 1))
        self.context.fill_all()

    def draw(self):
        context, blit = self.context, self.context.blit_image
        if self.scene.transformed:
            for sprite, x, y, angle, scale in self.commands:
                context.reset_transform()
                context.translate(x, y)
                context.rotate(-math.radians(angle))
                context.scale(scale, scale)
                blit(self.corner, sprite)
        else:
            for point, sprite in self.blits:
                blit(point, sprite)
        context.flush()

    def pixels(self):
        return self.frame.getDataAsNumPy()[..., 2::-1]
