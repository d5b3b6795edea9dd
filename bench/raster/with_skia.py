"""skia-python's fastest ways to draw the scenes, on premultiplied BGRA: `drawImage`, or one atlas.

Matrices are built before the clock starts.
"""

import math

import numpy as np
import skia

from bench.raster.scenes import BACKGROUND, HEIGHT, WIDTH


class Skia:
    name = "skia-python"

    def __init__(self, scene, color_type=skia.kBGRA_8888_ColorType):
        def surface(width, height):
            info = skia.ImageInfo.Make(width, height, color_type, skia.kPremul_AlphaType)
            return skia.Surface.MakeRaster(info)

        def image(pixels):
            scratch = surface(*pixels.shape[1::-1])
            straight = skia.Image.fromarray(
                pixels, skia.kRGBA_8888_ColorType, skia.kUnpremul_AlphaType
            )
            scratch.getCanvas().drawImage(straight, 0, 0)
            return scratch.makeImageSnapshot()

        def matrix(sprite, x, y, angle, scale):
            made = skia.Matrix.Translate(x, y)
            made.preRotate(-angle)
            made.preScale(scale, scale)
            made.preTranslate(-scene.anchor[0] * sprite.width(), -scene.anchor[1] * sprite.height())
            return made

        self.scene, self.surface = scene, surface(WIDTH, HEIGHT)
        self.canvas = self.surface.getCanvas()
        self.commands = scene.commands([image(pixels) for pixels in scene.sprites])
        self.sheet = image(np.hstack(scene.sprites))
        self.placed = [(command[0], matrix(*command)) for command in self.commands]
        smooth = scene.filter == "bilinear"
        self.sampling = skia.SamplingOptions(
            skia.FilterMode.kLinear if smooth else skia.FilterMode.kNearest
        )

    def clear(self):
        self.canvas.clear(skia.Color(*BACKGROUND))

    def draw(self):
        draw_image, set_matrix = self.canvas.drawImage, self.canvas.setMatrix
        if self.scene.transformed:
            for sprite, matrix in self.placed:
                set_matrix(matrix)
                draw_image(sprite, 0, 0, self.sampling)
        else:
            for sprite, x, y, _, _ in self.commands:
                draw_image(sprite, x, y)

    def pixels(self):
        return self.surface.toarray(colorType=skia.kRGBA_8888_ColorType)[..., :3]


class SkiaAtlas(Skia):
    """One `drawAtlas` call, which runs no Python for each sprite."""

    def __init__(self, scene):
        super().__init__(scene)
        height, width, _ = scene.sprites[0].shape
        anchor = scene.anchor[0] * width, scene.anchor[1] * height
        commands = scene.commands(range(len(scene.sprites)))
        self.cells = [skia.Rect.MakeXYWH(i * width, 0, width, height) for i, *_ in commands]
        self.poses = [
            skia.RSXform.MakeFromRadians(scale, -math.radians(angle), x, y, *anchor)
            for _, x, y, angle, scale in commands
        ]

    def draw(self):
        self.canvas.drawAtlas(
            self.sheet, self.poses, self.cells, [], skia.BlendMode.kSrcOver, self.sampling
        )
