"""Pictures in the forms that a notebook shows."""

import base64
import io
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.life._pictures.escapes import box_without_escapes


def still(pattern: Any) -> bytes:
    """A `Pattern` as a PNG, without the ships that are flying away."""
    box = box_without_escapes([pattern])
    return png((pattern.crop(box) if box else pattern).thumbnail())


def png(pixels: NDArray[np.uint8]) -> bytes:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def image_tag(content: bytes, kind: str, description: str) -> str:
    data = base64.b64encode(content).decode()
    return f'<img alt="{escape(description)}" src="data:image/{kind};base64,{data}">'
