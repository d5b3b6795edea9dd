"""`animate`: a run as a GIF."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.life.drawing import as_palette
from fastcore.life.pattern import Pattern
from fastcore.life.quadtree.tree import Bounds
from fastcore.life.rules import parse_rule
from fastcore.life.viewports import Ageing, check_bounds, fits, fitting_zoom, scaled_down, viewport
from fastcore.life.world import World
from fastcore.runtime.checks import brief, integer
from fastcore.runtime.files import StrPath
from fastcore.runtime.pictures import save_animation

MAX_FRAMES = 100_000


def animate(
    pattern_or_world: Pattern | World,
    path: StrPath,
    *,
    frames: int,
    every: int = 1,
    bounds: Sequence[int] | None = None,
    zoom: int | None = None,
    palette: ArrayLike | None = None,
    fps: int = 20,
    progress: Callable[[int], object] | None = None,
) -> None:
    """Write a GIF that starts at the present generation, and loops. A `World` is left as it is.

    Args:
        every: The generations from one frame to the next.
        bounds: The viewport, (x, y, width, height). By default it is the whole of a world or a
            bounded grid, and otherwise holds the cells of every frame, scaled down if need be.
        zoom: Pixels a cell. By default the picture is about 640 pixels wide or high.
        palette: An (r, g, b) for each age from 0, the last serving all older cells; or for each
            state of a Generations rule. Unless a `World` keeps ages, they are counted in frames.
        fps: Frames a second, 1 to 50.
        progress: Is given the number of frames written so far.

    >>> from fastcore.life import loads
    >>> animate(loads("bo$2bo$3o!"), "glider.gif", frames=24)
    """
    source = pattern_or_world
    if not isinstance(source, Pattern | World):
        raise TypeError(
            f"animate needs a Pattern or a World, not {brief(source)}; use World(cells)"
        )
    if Path(path).suffix.lower() != ".gif":  # Before a run that may be long.
        raise ValueError(f"{path}: an animation is saved as a GIF; use the suffix .gif")
    frames = integer("frames", frames, low=1, high=MAX_FRAMES)
    every = integer("every", every, low=1)
    fps = integer("fps", fps, low=1, high=50)
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function of one number, not {brief(progress)}")
    states = parse_rule(source.rule).states
    colors = as_palette(palette, states=states)
    if len(colors) < states:
        raise ValueError(f"the palette has {len(colors)} colours, and {source.rule} needs {states}")

    view = None if bounds is None else check_bounds(bounds)
    if isinstance(source, World):
        view = _view_of_world(source, view)
        views, zoom = _world_views(source, frames, every, view), fitting_zoom(view, zoom)
    else:
        views, zoom = pattern_views(partial(_run, source, frames, every), view, zoom)
    if states == 2 and not (isinstance(source, World) and source.ages):
        views = map(Ageing().see, views)
    save_views(views, path, colors, zoom, fps, progress)


def pattern_views(
    run: Callable[[], Iterable[Pattern]], bounds: Bounds | None, zoom: int | None
) -> tuple[Iterator[NDArray[np.uint8]], int]:
    """The cells of each frame, and their zoom. Without `bounds`, the run is made twice."""
    view = bounds or viewport(run())
    if bounds is None and zoom is None and not fits(view):
        return (scaled_down(pattern, view) for pattern in run()), 1
    return (pattern.to_array(view) for pattern in run()), fitting_zoom(view, zoom)


def save_views(
    views: Iterable[NDArray[np.uint8]],
    path: StrPath,
    colors: NDArray[np.uint8],
    zoom: int,
    fps: int,
    progress: Callable[[int], object] | None,
) -> None:
    def frames() -> Iterator[NDArray[np.uint8]]:
        for written, cells in enumerate(views, 1):
            yield np.minimum(cells, len(colors) - 1).repeat(zoom, axis=1).repeat(zoom, axis=0)
            if progress:
                progress(written)

    save_animation(frames(), path, delay_ms=10 * round(100 / fps), palette=colors)


def _run(pattern: Pattern, frames: int, every: int) -> Iterator[Pattern]:
    for frame in range(frames):
        pattern = pattern.advance(every) if frame else pattern
        yield pattern


def _view_of_world(world: World, view: Bounds | None) -> Bounds:
    if len(world.shape) != 2:
        raise ValueError(f"animate shows one grid, and this World is a batch: {world.shape}")
    rows, columns = world.shape
    x, y, width, height = view = view or (0, 0, columns, rows)
    if not (0 <= x <= columns - width and 0 <= y <= rows - height):
        raise ValueError(f"bounds {brief(view)} must lie within the world's {0, 0, columns, rows}")
    return view


def _world_views(
    world: World, frames: int, every: int, view: Bounds
) -> Iterator[NDArray[np.uint8]]:
    x, y, width, height = view
    world = copy.copy(world)
    for frame in range(frames):
        world.step(every if frame else 0)
        yield world.cells[y : y + height, x : x + width]
