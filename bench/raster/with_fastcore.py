"""How we draw the scenes: one `draw_many` and one `render`."""

from bench.raster.scenes import BACKGROUND, HEIGHT, WIDTH
from fastcore.raster import Canvas, Sprite


class Fastcore:
    name = "fastcore"

    def __init__(self, scene, threads=1, target=None):
        self.scene, self.threads, self.options = scene, threads, scene.options
        self.sprites = [Sprite(pixels) for pixels in scene.sprites]
        self.canvas = Canvas(WIDTH, HEIGHT) if target is None else Canvas.wrap(target)

    def clear(self):
        self.canvas.clear(BACKGROUND)
        self.canvas.render(threads=self.threads)

    def draw(self):
        scene = self.scene
        self.canvas.draw_many(self.sprites, scene.index, scene.x, scene.y, **self.options)
        self.canvas.render(threads=self.threads)

    def pixels(self):
        return self.canvas.to_array()[..., :3]
