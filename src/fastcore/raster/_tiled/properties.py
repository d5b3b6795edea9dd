"""Reads custom properties. One that is not what its type says stays as the file has it."""

from collections.abc import Callable
from typing import Any

from fastcore.raster._tiled.documents import Node
from fastcore.runtime.checks import brief

_BOOLEANS = {"true": True, "false": False, "1": True, "0": False}


def _whole(value: Any) -> int:
    if isinstance(value, float) and not value.is_integer():
        raise ValueError
    return int(value)


_TYPES: dict[str, Callable[[Any], Any]] = {
    "bool": lambda value: _BOOLEANS[str(value).lower()],
    "int": _whole,
    "object": _whole,
    "float": float,
}


def read_properties(node: Node, problems: list[str]) -> dict[str, Any]:
    """What is wrong is added to `problems`."""
    listed = node.fields.get("properties")
    if not listed:
        return {}
    if isinstance(listed, dict):  # JSON from before Tiled 1.2.
        return dict(listed)
    try:
        return {
            each.text("name", ""): _value(each, problems) for each in node.children("properties")
        }
    except ValueError as error:
        problems.append(f"some properties are left out: {error}")
        return {}


def value_count(value: Any) -> int:
    """How many members and items it holds, at every depth."""
    if not isinstance(value, dict | list):
        return 0
    return len(value) + sum(map(value_count, value.values() if isinstance(value, dict) else value))


def _value(node: Node, problems: list[str]) -> Any:
    """Of a property, or of an item of a list."""
    kind, value = node.text("type", "string"), node.fields.get("value")
    if kind == "class":
        return _members(value, problems) if value else read_properties(node, problems)
    if kind == "list":
        return [_value(item, problems) for item in node.children("value" if value else "items")]
    if value is None:
        value = ""
    try:
        return _TYPES[kind](value) if kind in _TYPES else value
    except (ValueError, TypeError, KeyError, OverflowError):
        name = brief(node.text("name", ""))
        problems.append(f"the property {name} is kept as {brief(value)}, which is no {kind}")
        return value


def _members(value: Any, problems: list[str]) -> Any:
    """In JSON, a class's members are plain values, but the items of a list have types."""
    if isinstance(value, dict):
        return {name: _members(member, problems) for name, member in value.items()}
    if isinstance(value, list):
        return [_value(Node(item), problems) for item in value]
    return value
