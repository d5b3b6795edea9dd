"""Pictures in the forms that a notebook shows."""

import base64
from html import escape
from typing import Any

from fastcore.life._pictures.escapes import box_without_escapes
from fastcore.runtime.pictures import png_bytes


def still(pattern: Any) -> bytes:
    """A `Pattern` as a PNG, without the ships that are flying away."""
    box = None if pattern.grid_bounds else box_without_escapes([pattern])
    return png_bytes((pattern.crop(box) if box else pattern).thumbnail())


def image_tag(content: bytes, kind: str, description: str) -> str:
    data = base64.b64encode(content).decode()
    return f'<img alt="{escape(description)}" src="data:image/{kind};base64,{data}">'
