"""Turns Tiled's XML into the form of its JSON as it is parsed, and keeps only what a map needs."""

from collections.abc import Callable
from io import StringIO
from typing import Any, NoReturn
from xml.parsers import expat

MAX_TAG_BYTES = 1 << 22
MAX_DEPTH = 1000
_STEP = 1 << 20  # How many bytes the parser is given at a time.

_LAYER_TYPES = {"layer": "tilelayer"} | {tag: tag for tag in ("imagelayer", "objectgroup", "group")}
_SHAPES = {"ellipse", "capsule", "point", "polygon", "polyline", "text"}
_LISTS = {"frame": "animation", "property": "properties"}  # Any other is its tag with an "s".
# The children that matter, for each element that has any.
_CHILDREN = {
    "map": {"tileset", "properties", *_LAYER_TYPES},
    "template": {"tileset", "object"},
    "group": {"properties", *_LAYER_TYPES},
    "layer": {"data", "properties"},
    "imagelayer": {"image", "properties"},
    "objectgroup": {"object", "properties"},
    "object": {"properties", *_SHAPES},
    "properties": {"property"},
    "property": {"properties", "item"},
    "item": {"properties", "item"},
    "data": {"chunk"},
    "tileset": {"tile", "tileoffset", "image"},
    "tile": {"image", "animation", "properties", "objectgroup"},
    "animation": {"frame"},
    "image": {"data"},
}
# The attributes that matter, for the elements that a map may have very many of. Each such element
# counts as one value.
_ATTRIBUTES = {
    "object": {"id", "name", "type", "class", "template", "gid", "visible", "rotation"}
    | {"x", "y", "width", "height"},
    "properties": set(),
    **{key: {"name", "type", "value"} for key in ("property", "item")},
    **{key: {"points"} for key in _SHAPES},
}

Fields = dict[str, Any]


def parse_xml(content: bytes, count: Callable[[int, int], None]) -> Fields:
    """`count` is told of the objects that are kept, and of the values that are not cells."""
    builder, parser = _Builder(count), expat.ParserCreate()
    parser.buffer_text = parser.specified_attributes = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.text, _refuse_entity
    try:
        for start in range(0, len(content), _STEP):
            if builder.pending >= MAX_TAG_BYTES + _STEP:
                raise ValueError(f"a tag or a comment may take at most {MAX_TAG_BYTES:,} bytes")
            builder.pending += _STEP
            parser.Parse(content[start : start + _STEP], False)
        parser.Parse(b"", True)
    except (expat.ExpatError, LookupError) as error:
        raise ValueError(f"is not valid XML: {error}") from None
    return builder.root


def _refuse_entity(*_: object) -> NoReturn:
    raise ValueError("XML entities are not supported; write their text in their place")


class _Builder:
    def __init__(self, count: Callable[[int, int], None]) -> None:
        self.root: Fields = {}
        self.pending = 0  # The bytes that have been fed since the parser last reported anything.
        self._count = count
        self._open: list[tuple[str, Fields]] = []  # From the root down. A skipped one has no tag.
        self._cells = StringIO()  # Those of the open layer or chunk.
        self._lines: list[str] = []  # The text in the open property or text object.
        self._encoded = False  # Whether they come as text, or else as an element each.

    def start(self, tag: str, fields: Fields) -> None:
        self.pending = 0
        if not self._open:
            self.root = fields | {"type": tag}
            self._open.append((tag, self.root))
            return
        if len(self._open) >= MAX_DEPTH:
            raise ValueError("is nested too deeply")
        outer, parent = self._open[-1]
        if tag == "tile" and outer in ("data", "chunk") and not self._encoded:
            self._cells.write(fields.get("gid", "0") + ",")
            self._open.append(("", parent))
        elif tag in _CHILDREN.get(outer, ()):
            if tag in _ATTRIBUTES:
                self._count(tag == "object", 1)
                fields = {key: fields[key] for key in fields.keys() & _ATTRIBUTES[tag]}
                self._lines.clear()
            else:
                self._count(1, 1 + len(fields))
            self._open.append(self._add(tag, fields, outer, parent))
        else:
            self._count(0, 1)
            self._open.append(("", parent))

    def text(self, text: str) -> None:
        self.pending = 0
        if self._encoded and self._open[-1][0] in ("data", "chunk"):
            self._cells.write(text)
        elif self._open[-1][0] in ("property", "item", "text"):
            self._lines.append(text)

    def end(self, _: str) -> None:
        tag, fields = self._open.pop()
        if tag in ("data", "chunk"):
            fields["data"], self._cells = self._cells.getvalue(), StringIO()
        elif tag in ("property", "item") and fields.get("type") not in ("class", "list"):
            fields.setdefault("value", "".join(self._lines))
        elif tag == "text":
            fields["text"] = "".join(self._lines)

    def _add(self, tag: str, fields: Fields, outer: str, parent: Fields) -> tuple[str, Fields]:
        """Returns the element's tag, and the fields that its children add to."""
        if outer == "image":
            parent["embedded"] = True
            return "", parent
        if tag == "image":
            parent |= {"image": fields.get("source"), "transparentcolor": fields.get("trans")}
        elif tag == "data":
            parent |= {key: fields.get(key) for key in ("encoding", "compression")}
            self._encoded = bool(parent["encoding"])
        elif tag == "tileoffset":
            parent[tag] = fields
        elif tag in _SHAPES:
            parent[tag] = fields.get("points", "")
        elif outer == "template" or (outer, tag) == ("tile", "objectgroup"):
            parent[tag] = fields
            return tag, fields
        elif tag not in ("animation", "properties"):
            key = "layers" if tag in _LAYER_TYPES else _LISTS.get(tag, tag + "s")
            if not isinstance(parent.get(key), list):  # An attribute may have that name.
                parent[key] = []
            parent[key].append(fields)
            if tag in _LAYER_TYPES:
                fields["type"] = _LAYER_TYPES[tag]
            elif tag == "chunk":
                self._cells = StringIO()
            return tag, fields
        return tag, parent
