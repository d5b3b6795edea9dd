import io
import warnings

from PIL import Image

from fastcore.raster import Sprite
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


TARGETS = [Target("raster.Sprite.load", pictures, load_and_draw)]
