"""`fastcore rsqrt`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from fastcore import vecmath
from fastcore.cli.console import print_table
from fastcore.cli.timing import DemoRow, median_seconds
from fastcore.runtime.pictures import save_picture

_TIMED_ELEMENTS = 1 << 16

Root = Callable[[NDArray[np.float32]], Any]


@click.command("rsqrt")
@click.option(
    "--steps",
    type=click.IntRange(0, 3),
    default=1,
    show_default=True,
    help="Newton steps after the estimate.",
)
def command(steps: int) -> None:
    """Measure each inverse square root's error and speed."""
    roots: dict[str, Root] = {
        method: partial(vecmath.rsqrt, method=method, steps=steps, threads=1)
        for method in vecmath.METHODS
    }
    roots["1 / np.sqrt"] = lambda x: 1 / np.sqrt(x)
    values = _sample()
    times = {name: median_seconds(partial(root, values)) for name, root in roots.items()}
    print_table(
        ["Method", "Worst relative error", "ns an element", "Against NumPy"],
        [
            (
                name,
                f"{_worst_error(root):.6e}",
                f"{times[name] / values.size * 1e9:.2f}",
                f"{times['1 / np.sqrt'] / times[name]:.2f}x",
            )
            for name, root in roots.items()
        ],
    )
    click.echo(f"\nNewton steps: {steps}. The errors hold for every normal float32.")
    click.echo(f"The times are for {values.size:,} elements on one thread.")


def demo(folder: Path) -> list[DemoRow]:
    values = _sample()
    slopes = _ripple_normals(512)
    light = vecmath.normalize(slopes) @ vecmath.normalize([-1, -1, 1.2])
    shade = np.clip(light, 0, 1)[..., None]
    pixels = np.array([20, 110, 190]) * shade + np.array([235, 145, 65]) * shade**24
    save_picture(pixels.astype(np.uint8), folder / "normals.png")
    return [
        DemoRow("rsqrt", f"{values.size:,} float32", median_seconds(lambda: vecmath.rsqrt(values))),
        DemoRow(
            "normalize",
            "512x512 surface normals",
            median_seconds(lambda: vecmath.normalize(slopes)),
        ),
    ]


def _sample() -> NDArray[np.float32]:
    return np.geomspace(1e-3, 1e3, _TIMED_ELEMENTS, dtype=np.float32)


def _worst_error(root: Root) -> float:
    """Tries the three lowest binades: from the second on, errors repeat every two."""
    worst = 0.0
    for first in range(0x00800000, 0x02000000, _TIMED_ELEMENTS):
        x = np.arange(first, first + _TIMED_ELEMENTS, dtype=np.uint32).view(np.float32)
        worst = max(worst, np.abs(root(x) * np.sqrt(x, dtype=np.float64) - 1).max())
    return worst


def _ripple_normals(size: int) -> NDArray[np.float32]:
    """Vectors at right angles to a pond with three drops in it, of any length."""
    y, x = np.mgrid[:size, :size] / size
    height = np.zeros((size, size))
    for drop_x, drop_y in ((0.3, 0.35), (0.72, 0.45), (0.45, 0.8)):
        distance = np.hypot(x - drop_x, y - drop_y)
        height += 7 * np.cos(70 * distance) * np.exp(-5 * distance)
    down, across = np.gradient(height)
    return np.dstack([-across, -down, np.ones_like(height)]).astype(np.float32)
