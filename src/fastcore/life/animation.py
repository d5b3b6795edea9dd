"""`animate`: a run as a GIF."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fastcore.life._arrays.cells import OLDEST
from fastcore.life._frames import loops, timelines
from fastcore.life._frames.framing import (
    Ageing,
    cells_within,
    check_bounds,
    default_view,
    fits,
    fitting_zoom,
    scaled_down,
)
from fastcore.life._frames.timelines import Cycle, Launch, find_cycle, patterns_at, worlds_at
from fastcore.life._pictures.inline import image_tag
from fastcore.life._pictures.palettes import Palette, as_palette
from fastcore.life._quadtree.tree import Bounds
from fastcore.life._rules.rule import parse_rule
from fastcore.life.pattern import Pattern
from fastcore.life.universe import Universe
from fastcore.life.world import World
from fastcore.runtime.checks import brief, callback, integer
from fastcore.runtime.files import StrPath, check_writable
from fastcore.runtime.pictures import gif_chunks, save_animation

MAX_FRAMES = 100_000

_SCALING_ADVICE = ", or leave out zoom to have the picture scaled down"


@dataclass(frozen=True, repr=False)
class Animation:
    """What `animate` returns without a path. A notebook plays it.

    Attributes:
        gif: The content of a GIF file.
    """

    gif: bytes

    def __repr__(self) -> str:
        return f"<Animation, a GIF of {len(self.gif):,} bytes>"

    def _repr_html_(self) -> str:
        """Every notebook shows HTML, and only some the type image/gif."""
        return image_tag(self.gif, "gif", "An animation of a cellular automaton")


class _Camera(NamedTuple):
    run: Callable[[Iterable[int]], Iterator[Pattern | World]]
    """The source at some rising numbers of generations from now."""
    view_of: Callable[[Any], NDArray[np.uint8]]
    zoom: int

    def views(self, times: Iterable[int]) -> loops.Views:
        return map(self.view_of, self.run(times))


def animate(
    pattern_or_world: Pattern | World | Universe,
    path: StrPath | None = None,
    *,
    frames: int | None = None,
    every: int = 1,
    generations: int | None = None,
    max_frames: int | None = None,
    bounds: Sequence[int] | None = None,
    zoom: int | None = None,
    palette: Palette | None = None,
    fps: int = 20,
    engine: Literal["auto", "tiles", "hashlife"] = "auto",
    max_memory: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Animation | None:
    """Record a GIF that starts at the present generation, and loops. Its subject is left as it is.

    By default it has a frame for each of the first generations, and of an oscillator whole periods.

    Args:
        pattern_or_world: What to show: a `Pattern`, a `Universe`, or a `World` of one grid.
        path: The file to write, whose suffix must be `.gif`. Without one, it returns an
            `Animation`, which plays in a notebook.
        frames: Write exactly so many frames.
        every: With `frames`, the generations from one frame to the next.
        generations: Or else show a run of this length, in frames that meet every phase.
        max_frames: The most for such a run or the default one: 101, unless a period needs more.
        bounds: The viewport, (x, y, width, height). By default it is the whole of a world or a
            bounded grid, and otherwise holds the cells of every frame, but for ships that fly away.
        zoom: Pixels a cell. By default the picture is about 640 pixels wide or high, and a view
            that is too large for a picture is scaled down.
        palette: A colour for each age from 0, the last serving all older cells; or for each
            state of a Generations rule. Unless a `World` keeps ages, they are counted in frames.
        fps: Frames a second, 1 to 50.
        engine: As for `Pattern.advance`. A `World` has no use for it.
        max_memory: Likewise.
        progress: Is given the number of frames written so far.

    >>> from fastcore.life import loads
    >>> animate(loads("bo$2bo$3o!"), "glider.gif", frames=24)
    """
    given = pattern_or_world
    source = given.pattern if isinstance(given, Universe) else given
    if not isinstance(source, Pattern | World):
        raise TypeError(
            f"animate needs a Universe, a Pattern or a World, not {brief(source)}; use World(cells)"
        )
    if path is not None:  # Before a run that may be long.
        if Path(path).suffix.lower() != ".gif":
            raise ValueError(f"{path}: an animation is saved as a GIF; use the suffix .gif")
        check_writable(path)
    every = integer("every", every, low=1)
    fps = integer("fps", fps, low=1, high=50)
    callback("progress", progress)
    if isinstance(source, World) and len(source.shape) != 2:
        kind = "a batch" if source.shape[1:] else "a row, whose history you can draw"
        raise ValueError(f"animate shows one grid, and this World is {kind}: {source.shape}")
    rule = parse_rule(cast(str, source.rule))
    states, colors = rule.states, as_palette(palette, states=rule.states, colors=rule.colors)
    if len(colors) < states:
        raise ValueError(f"the palette has {len(colors)} colours, and {source.rule} needs {states}")

    view = None if bounds is None else check_bounds(bounds)
    if isinstance(source, World):
        view = _view_of_world(source, view)
    if view and zoom is not None:
        fitting_zoom(view, zoom, _SCALING_ADVICE)

    launch = partial(Universe, engine=engine, max_memory=max_memory)
    times, cycle = _timeline(source, frames, every, generations, max_frames, launch)
    camera = _camera(source, times, view, zoom, launch)
    views, zoom = camera.views(times), camera.zoom
    if states == 2 and not (isinstance(source, World) and source.ages):
        past: loops.Views = iter(())
        if cycle and cycle.closed:
            past = camera.views(loops.past_of_period(cycle.period))
        elif frames is not None and loops.worth_recording(len(times), every):
            run = camera.run([*times, times[-1] + every])
            past, views = loops.recorded(source, run, len(times), camera.view_of)
        views = _aged(past, views)

    def pictures() -> Iterator[NDArray[np.uint8]]:
        for written, cells in enumerate(views, 1):
            shown = cells if len(colors) > OLDEST else np.minimum(cells, len(colors) - 1)
            yield shown if zoom == 1 else shown.repeat(zoom, axis=1).repeat(zoom, axis=0)
            if progress:
                progress(written)

    delay_ms = 10 * round(100 / fps)
    if path is None:
        return Animation(b"".join(gif_chunks(pictures(), delay_ms, colors)))
    save_animation(pictures(), path, delay_ms=delay_ms, palette=colors)
    return None


def _timeline(
    source: Pattern | World,
    frames: int | None,
    every: int,
    generations: int | None,
    most: int | None,
    launch: Launch,
) -> tuple[Sequence[int], Cycle | None]:
    """The generation of each frame, counted from the source's, and any cycle that chose them."""
    if frames is not None:
        if generations is not None or most is not None:
            raise ValueError("give frames and every, or generations and max_frames, not both")
        frames = integer("frames", frames, low=1, high=MAX_FRAMES)
        return range(0, frames * every, every), None
    if every != 1:
        raise ValueError("every needs frames; or give generations, the length of the run")
    if most is not None:
        most = integer("max_frames", most, low=2, high=MAX_FRAMES)
    frames = most or timelines.USUAL_FRAMES
    if generations is None:
        cycle = find_cycle(source, most or timelines.LONGEST_PERIOD, frames, launch)
        return timelines.opening(cycle, most), cycle
    generations = integer("generations", generations, low=0)
    cycle = find_cycle(source, generations + 1, frames, launch)
    return timelines.spanning(generations, cycle, most), cycle


def _aged(past: loops.Views, views: loops.Views) -> loops.Views:
    ageing = Ageing()
    for view in past:
        ageing.see(view)
    return map(ageing.see, views)


def _camera(
    source: Pattern | World,
    times: Sequence[int],
    bounds: Bounds | None,
    zoom: int | None,
    launch: Launch,
) -> _Camera:
    """Without `bounds`, a pattern is run once to find a view that holds it at all the `times`."""
    run: Callable[[Iterable[int]], Iterator[Any]]
    if isinstance(source, World):
        run, view = partial(worlds_at, source), _view_of_world(source, bounds)
    else:
        run = partial(patterns_at, source, launch=launch)
        view = bounds or default_view(source, run(times))
    if zoom is None and not fits(view):
        return _Camera(run, partial(scaled_down, view=view), 1)
    return _Camera(run, partial(cells_within, view=view), fitting_zoom(view, zoom, _SCALING_ADVICE))


def _view_of_world(world: World, view: Bounds | None) -> Bounds:
    rows, columns = world.shape
    x, y, width, height = view = view or (0, 0, columns, rows)
    if not (0 <= x <= columns - width and 0 <= y <= rows - height):
        raise ValueError(f"bounds {brief(view)} must lie within the world's {0, 0, columns, rows}")
    return view
