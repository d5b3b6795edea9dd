import io
import warnings

from PIL import Image, ImageFont

from fastcore.raster import Canvas, Font, Sprite
from tests.fuzzing import Target
from tests.raster.helpers import drawn, noise
from tests.raster.pictures.test_files import BMPS, TGAS


def pictures(folder):
    seeds, image = [], Image.fromarray(noise(1, 9, 7))
    kinds = [("PNG", mode) for mode in ("RGBA", "P", "LA", "1", "I;16")]
    kinds += [("JPEG", "RGB"), ("GIF", "P"), ("BMP", "RGB"), ("TGA", "RGBA"), ("PPM", "L")]
    for kind, mode in kinds:
        file = io.BytesIO()
        (image.convert("L") if mode == "I;16" else image).convert(mode).save(file, kind)
        seeds.append(file.getvalue())
    return seeds + [content for content, _ in (*TGAS.values(), *BMPS.values())]


def load_and_draw(data, folder):
    (folder / "picture").write_bytes(data)
    with warnings.catch_warnings(action="ignore"):  # Pillow warns of damage that it can pass over.
        sprite = Sprite.load(folder / "picture")
    return drawn((16, 16), sprite, 3, 3, angle=20, filter="bilinear")


def fonts(folder):
    return [ImageFont.load_default(16).font_bytes]


def load_and_write(data, folder):
    (folder / "font").write_bytes(data)
    canvas = Canvas(40, 20)
    canvas.text("Ag 7", 0, 0, "white", font=Font(folder / "font"))
    return canvas.to_array()


TARGETS = [
    Target("raster.Sprite.load", pictures, load_and_draw),
    Target("raster.Font", fonts, load_and_write),
]
