"""The types of the drawing options, for annotations."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

Blend: TypeAlias = Literal["over", "add", "multiply", "copy"]
Filter: TypeAlias = Literal["nearest", "bilinear", "smooth"]
Partition: TypeAlias = Literal["bands", "quadrants"]
Color: TypeAlias = str | Sequence[float]
Pair: TypeAlias = Sequence[float]
Rectangle: TypeAlias = Sequence[int]
