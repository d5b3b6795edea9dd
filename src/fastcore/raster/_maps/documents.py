"""Reads Tiled's XML and JSON files into one form: that of the JSON."""

import json
import math
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from fastcore.runtime.checks import brief
from fastcore.runtime.files import read_bytes

MAX_FILE_BYTES = 1 << 28

_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}


class Node:
    """An object of a document. Its fields are checked as they are read, and XML's are all text."""

    def __init__(self, fields: object) -> None:
        if not isinstance(fields, dict):
            raise ValueError(f"expected an object with named fields, not {brief(fields)}")
        self.fields: dict[str, Any] = fields

    def __contains__(self, key: str) -> bool:
        return key in self.fields

    def get(self, key: str, default: object = None) -> Any:
        """A field. With no default, it must be there."""
        value = self.fields.get(key)
        if value is None and default is None:
            raise ValueError(f"{key} is missing")
        return default if value is None else value

    def text(self, key: str, default: str | None = None) -> str:
        value = self.get(key, default)
        if not isinstance(value, str):
            raise ValueError(f"{key} must be text, not {brief(value)}")
        return value

    def number(self, key: str, default: float | None = None) -> float:
        value = self.get(key, default)
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not math.isfinite(number):
            raise ValueError(f"{key} must be a number, not {brief(value)}")
        return number

    def whole(self, key: str, default: int | None = None, *, low: int = 0) -> int:
        number = self.number(key, default)
        if not (number.is_integer() and low <= number < 2**31):
            raise ValueError(
                f"{key} must be a whole number from {low:,} to {2**31 - 1:,}, "
                f"not {brief(self.get(key))}"
            )
        return int(number)

    def flag(self, key: str, default: bool) -> bool:
        value = self.get(key, default)
        if value not in (True, False, "1", "0", "true", "false"):
            raise ValueError(f"{key} must be true or false, not {brief(value)}")
        return value in (True, "1", "true")

    def children(self, key: str) -> list["Node"]:
        value = self.get(key, [])
        if not isinstance(value, list):
            raise ValueError(f"{key} must be a list, not {brief(value)}")
        return [Node(child) for child in value]


def read_document(path: Path, kind: str) -> Node:
    """A "map" or a "tileset". Its content tells its format, whatever its suffix."""
    content = read_bytes(path, limit=MAX_FILE_BYTES)
    try:
        if content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
            root = ElementTree.fromstring(content)
            document = Node(_fields(root) | {"type": root.tag})
        else:
            document = Node(json.loads(content))
    except ElementTree.ParseError as error:
        raise ValueError(f"is not valid XML: {error}") from None
    except (json.JSONDecodeError, UnicodeError, LookupError) as error:
        raise ValueError(f"is neither XML nor valid JSON: {error}") from None
    if document.text("type", kind) != kind:
        raise ValueError(f"holds a {brief(document.text('type'))}, not a Tiled {kind}")
    return document


def _fields(element: ElementTree.Element) -> dict[str, Any]:
    fields: dict[str, Any] = dict(element.attrib)
    lists: dict[str, list[Any]] = {"layers": [], "tilesets": [], "tiles": []}
    for child in element:
        if child.tag in _LAYER_TYPES:
            lists["layers"].append(_fields(child) | {"type": _LAYER_TYPES[child.tag]})
        elif child.tag in ("tileset", "tile"):
            lists[child.tag + "s"].append(_fields(child))
        elif child.tag == "tileoffset":
            fields["tileoffset"] = child.attrib
        elif child.tag == "animation":
            fields["animation"] = [frame.attrib for frame in child]
        elif child.tag == "image":
            if child.find("data") is not None:
                raise ValueError("embedded pictures are not supported; save each as a file")
            fields |= {"image": child.get("source"), "transparentcolor": child.get("trans")}
        elif child.tag == "data":
            fields |= {key: child.get(key) for key in ("encoding", "compression")}
            if chunks := child.findall("chunk"):
                fields["chunks"] = [part.attrib | {"data": _data(part, child)} for part in chunks]
            else:
                fields["data"] = _data(child, child)
    return fields | lists


def _data(holder: ElementTree.Element, data: ElementTree.Element) -> str:
    """The text of a layer or a chunk. One element a cell, the oldest form, becomes CSV."""
    if data.get("encoding"):
        return holder.text or ""
    return ",".join(tile.get("gid", "0") for tile in holder.findall("tile"))
