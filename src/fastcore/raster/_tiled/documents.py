"""Reads Tiled's XML and JSON files into one form: that of the JSON."""

import json
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fastcore.raster._tiled.tmx import parse_xml
from fastcore.runtime.checks import brief
from fastcore.runtime.files import read_bytes

# In a map and its tilesets together. Cells count only as bytes.
MAX_BYTES = 1 << 28
MAX_OBJECTS = 500_000
MAX_VALUES = 2_000_000

_XML_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0 \t\r\n]*+<")
_JSON_CELLS = re.compile(r'("data"\s*+:\s*+)\[([0-9, \t\r\n]*+)\]')
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say where an error was found. A file's name may hold controls, which are escaped."""
    try:
        yield
    except (ValueError, RecursionError) as error:
        cause = "is nested too deeply" if isinstance(error, RecursionError) else str(error)
        message = f"{place}: {cause.removeprefix(place + ': ')}" if place else cause
        raise ValueError(escaped(message)) from None


def escaped(message: str) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], message)


class Node:
    """An object of a document. Its fields are checked as they are read, and XML's are all text."""

    __slots__ = ("fields",)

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

    def whole(
        self, key: str, default: int | None = None, *, low: int = 0, high: int = 2**31 - 1
    ) -> int:
        number = self.number(key, default)
        if not (number.is_integer() and low <= number <= high):
            raise ValueError(
                f"{key} must be a whole number from {low:,} to {high:,}, not {brief(self.get(key))}"
            )
        return int(number)

    def flag(self, key: str, default: bool) -> bool:
        value = self.get(key, default)
        if value not in (True, False, "1", "0", "true", "false"):
            raise ValueError(f"{key} must be true or false, not {brief(value)}")
        return value in (True, "1", "true")

    def color(self, key: str) -> tuple[int, int, int, int] | None:
        """Tiled's #RRGGBB or #AARRGGBB, as RGBA."""
        if not (text := self.text(key, "")):
            return None
        if not (found := re.fullmatch(r"#?([0-9a-fA-F]{2})?([0-9a-fA-F]{6})", text)):
            raise ValueError(f"{key} must be a colour such as #ff00ff, not {brief(text)}")
        red, green, blue, alpha = bytes.fromhex(found[2] + (found[1] or "ff"))
        return red, green, blue, alpha

    def children(self, key: str) -> list["Node"]:
        value = self.get(key, [])
        if not isinstance(value, list):
            raise ValueError(f"{key} must be a list, not {brief(value)}")
        return [Node(child) for child in value]


class Documents:
    """Reads the files of one map, and holds them to the limits."""

    def __init__(self) -> None:
        self._bytes = self._objects = self._values = 0
        self._failed: dict[str, str] = {}

    def read(self, path: Path, kind: str) -> Node:
        """A "map", "tileset" or "template". Its content tells its format, whatever its suffix."""
        self._check_bytes()
        if (file := os.path.realpath(path)) in self._failed:
            raise ValueError(self._failed[file])
        try:
            content = read_bytes(path, limit=MAX_BYTES)
        except ValueError as error:  # It may have taken long to unpack, so it is not tried again.
            self._failed[file] = str(error)
            raise
        self._bytes += len(content)
        self._check_bytes()
        if not content:
            raise ValueError("is empty")
        if _XML_START.match(content):
            document = Node(parse_xml(content, self._count))
        else:
            document = Node(self._parse_json(content))
        if document.text("type", kind) != kind:
            raise ValueError(f"holds a {brief(document.text('type'))}, not a Tiled {kind}")
        return document

    def _parse_json(self, content: bytes) -> object:
        """A list of cells is quoted first. It is then CSV, and takes no object for each cell."""

        def quoted(found: re.Match[str]) -> str:
            self._values -= found[2].count(",")
            return f'{found[1]}"{found[2]}"'

        try:
            text = content.decode(json.detect_encoding(content))
            self._count(text.count("{"), text.count("{") + text.count("["))
            text = _JSON_CELLS.sub(quoted, text)
            self._count(0, text.count(","))
            return json.loads(text, strict=False)  # The quoted lists may hold line breaks.
        except (json.JSONDecodeError, UnicodeError) as error:
            raise ValueError(f"is neither XML nor valid JSON: {error}") from None

    def _count(self, objects: int, values: int) -> None:
        self._objects += objects
        self._values += values
        if self._objects > MAX_OBJECTS or self._values > MAX_VALUES:
            raise ValueError(
                f"besides cells, a map and its tilesets may hold at most {MAX_OBJECTS:,} objects "
                f"and {MAX_VALUES:,} values"
            )

    def _check_bytes(self) -> None:
        if self._bytes > MAX_BYTES:
            raise ValueError(f"a map and its tilesets may hold at most {MAX_BYTES:,} bytes")
