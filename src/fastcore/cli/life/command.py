"""`fastcore life`."""

import re
import shutil
import sys
import time
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from fastcore import life
from fastcore.cli import terminal
from fastcore.cli.console import progress_bar
from fastcore.cli.life import options, report
from fastcore.cli.life.options import Bounds
from fastcore.cli.life.watch import as_text, terminal_colors, watch
from fastcore.cli.outputs import Input, Outputs, rehearsal
from fastcore.cli.streams import OutputPath, named
from fastcore.cli.timing import DemoRow, median_seconds
from fastcore.runtime.files import read_bytes
from fastcore.runtime.pictures import save_picture

_SOUP_WIDTH, _SOUP_HEIGHT = 80, 64
_LARGEST_SOUP = 2048
_SOUP_GENERATIONS = 200
_OLDEST = 15
_SCALED_SIDE, _LARGEST_SCALE = 2048, 2**1000
_FILE_LIMIT = 1 << 30  # Over that of `life.load`, which has read the file already.
_USUAL_FRAMES, _MOST_FRAMES = 101, 100_000


@click.command("life")
@click.argument("source", metavar="[FILE]", type=options.PatternSource(), required=False)
@click.option(
    "-g",
    "--generations",
    type=options.generations,
    metavar="N",
    help=f"How far to advance: 1000, 1e6 or 2^30.  [default: 0; soup: {_SOUP_GENERATIONS}]",
)
@click.option(
    "-r", "--rule", help="Use this rule instead: B36/S23, B3/S23:K40*,20, WireWorld or my.rule."
)
@click.option(
    "--rules",
    "folders",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    metavar="FOLDER",
    help="Also look for .rule files here, or in this file. May be repeated.",
)
@click.option("--member", metavar="NAME", help="The pattern to read from a zip that holds several.")
@click.option(
    "--marks", is_flag=True, help="Keep all seven states of a file such as LifeHistory's."
)
@click.option(
    "-o",
    "--output",
    "paths",
    type=OutputPath(".rle", text=True),
    multiple=True,
    help="Write the result as .rle, .cells, .mc (each may add .gz) or .png, or the run as .gif.",
)
@click.option("--classify", is_flag=True, help="Say what the result is, or settles into.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as one JSON object.")
@click.option("--watch", "watching", is_flag=True, help="Then play on, in the terminal.")
@click.option("--bounds", type=options.bounds, metavar="X,Y,W,H", help="The part to show.")
@click.option("--zoom", type=click.IntRange(1), help="Pixels a cell, in a picture.")
@click.option(
    "--frames",
    type=click.IntRange(2, _MOST_FRAMES),
    help=f"The most in a GIF.  [default: {_USUAL_FRAMES}, or what a period needs]",
)
@click.option(
    "--fps", type=click.IntRange(1, 50), default=20, show_default=True, help="Frames a second."
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Picks the soup.")
@click.option(
    "--engine", type=click.Choice(["auto", "tiles", "hashlife"]), default="auto", show_default=True
)
@click.option("--max-memory", type=options.memory, metavar="SIZE", help="Such as 64MB.")
def command(
    source: Path | life.Pattern | None,
    generations: int | None,
    rule: str | None,
    folders: tuple[Path, ...],
    member: str | None,
    marks: bool,
    paths: tuple[Path, ...],
    classify: bool,
    as_json: bool,
    watching: bool,
    bounds: Bounds | None,
    zoom: int | None,
    frames: int | None,
    fps: int,
    seed: int,
    **engine: Any,
) -> None:
    """Advance, convert, draw or watch a Life pattern.

    FILE is RLE, plaintext, Life 1.05 or 1.06, macrocell or MCell: bare, gzipped or in a zip, or -
    for standard input. It may also be a name, such as acorn, or an apgcode, such as xq4_153.
    Without one, a random soup runs on an 80×64 torus, coloured by age.
    """
    if watching and not terminal.is_interactive():
        raise ValueError("--watch needs a terminal; use -o run.gif to record the run instead")
    file, is_soup = source if isinstance(source, Path) else None, source is None
    if file:
        start = loaded = life.load(file, rules=folders, member=member, marks=marks)
        if rule:
            start = _with_rule(loaded, _find_rule(rule, [*folders, file.parent], loaded))
    elif member is not None:
        raise ValueError("--member picks a pattern from a zip, so it needs FILE")
    elif isinstance(source, life.Pattern):
        start = loaded = source
        if rule:
            start = _with_rule(loaded, _find_rule(rule, list(folders)))
    else:
        start = loaded = _soup(_find_rule(rule or "B3/S23", list(folders)), seed)
    outputs = Outputs(
        # The cells are saved first, so that Ctrl-C during a long GIF does not cost the run.
        sorted(paths, key=_is_picture),
        partial(_check_output, start=start, bounds=bounds, zoom=zoom),
        Input("the pattern", file, partial(_loss, loaded, file)),
    )
    if generations is None and is_soup and not watching:
        generations, frames = _SOUP_GENERATIONS, frames or _SOUP_GENERATIONS + 1
    generations = generations or 0

    # A soup is coloured by the ages that its last generations give it.
    last = min(generations, _OLDEST) if is_soup else 0
    universe, began = life.Universe(start, **engine), time.perf_counter()
    with progress_bar("Advancing") as show:
        universe.step(generations - last, progress=lambda done: show(done / max(generations, 1)))
        recent = universe.pattern
        universe.step(last)
        result = universe.pattern
    seconds = time.perf_counter() - began if generations and not watching else None
    if watching:
        watch(universe, bounds, fps)
        result = universe.pattern
    del universe  # The pictures may need its memory.

    def save(path: Path) -> None:
        if path.suffix.lower() == ".gif":
            run = result.generation - start.generation
            _record(start, path, run, frames, bounds=bounds, zoom=zoom, fps=fps, **engine)
        elif path.suffix.lower() == ".png":
            save_picture(_picture(recent if is_soup else result, result, bounds, zoom), path)
        else:
            result.save(path)

    with outputs.saved(save) as written:
        if is_soup and not (watching or as_json) and terminal.is_interactive():
            _show(recent, result, bounds)
        print_report = report.print_json if as_json else report.print_rows
        print_report(result, seconds, list(map(named, written)), classify)


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in (".png", ".gif")


def _check_output(path: Path, start: life.Pattern, bounds: Bounds | None, zoom: int | None) -> None:
    if not _is_picture(path):
        try:
            life.loads("o!").check_save(path)  # Any format holds Life, so this tries the suffix.
        except ValueError:
            raise ValueError(
                f"{path}: the suffix names no format; use .rle, .cells, .mc, .png or .gif"
            ) from None
        start.check_save(path)
    elif bounds:
        _view(bounds, zoom)  # It refuses a picture that would be too large.


def _loss(pattern: life.Pattern, file: Path | None, output: Path) -> str | None:
    """What `file`, which held `pattern`, would lose if `output` replaced it."""
    if not file or _is_picture(output) or read_bytes(file, limit=_FILE_LIMIT).startswith(b"PK"):
        return "it"  # A zip holds more than its pattern.
    try:
        with (
            warnings.catch_warnings(action="error", category=UserWarning),
            rehearsal(pattern.save, output),
        ):
            return None
    except UserWarning as warning:
        return str(warning).removeprefix("saving loses ")


def _find_rule(text: str, folders: list[Path], pattern: life.Pattern | None = None) -> life.Rule:
    """A rule by its name or by the path of its file, with any grid after a colon."""
    if file := re.fullmatch(
        r"(.+\.(?:rule(?:\.gz)?|table|tree))(?::([^:]*))?", text, re.IGNORECASE
    ):
        return life.load_rule(file[1]).on(file[2])
    if pattern is not None:  # Its rule may have come from inside its file, and be in no folder.
        own, (name, _, grid) = life.Rule.from_name(pattern.rule), text.partition(":")
        if name == own.name:
            return own.on(grid or None)
    return life.Rule.from_name(text, rules=folders)


def _with_rule(pattern: life.Pattern, rule: life.Rule) -> life.Pattern:
    """Cells that would lie off the rule's grid are moved to its middle."""
    try:
        return pattern.with_rule(rule)
    except ValueError:
        if not rule.topology:
            raise
        x, y, width, height = pattern.bounds or (0, 0, 0, 0)
        unbounded = pattern.with_rule(life.Rule.from_name(pattern.rule).on(None))
        return unbounded.shift(-x - width // 2, -y - height // 2).with_rule(rule)


def _soup(rule: life.Rule, seed: int) -> life.Pattern:
    """Random cells on the rule's grid, if it has one: all over it, up to 2048 cells a side."""
    rule = rule if rule.topology else rule.on(f"T{_SOUP_WIDTH},{_SOUP_HEIGHT}")
    _, _, width, height = life.Pattern.from_cells([], rule=rule).grid_bounds or (0, 0, 0, 0)
    shape = min(height or _SOUP_HEIGHT, _LARGEST_SOUP), min(width or _SOUP_WIDTH, _LARGEST_SOUP)
    cells = np.random.default_rng(seed).integers(2, size=shape, dtype=np.uint8)
    return life.Pattern.from_array(cells, rule=rule)


def _show(recent: life.Pattern, result: life.Pattern, bounds: Bounds | None) -> None:
    if sys.stdout.encoding.lower() == "utf-8":
        columns = shutil.get_terminal_size().columns
        view = _view(bounds or life.Viewport.box_around([result]), None, columns)
        click.echo(as_text(_aged(recent, result, view)[:, :columns], terminal_colors(result)))


def _view(bounds: Bounds, zoom: int | None, side: int = _SCALED_SIDE) -> life.Viewport:
    """Bounds that are too large for a picture are scaled down to at most `side` pixels a side."""
    try:
        life.Viewport(bounds)
    except ValueError:
        if zoom:
            raise ValueError(
                f"{bounds[2]:,} by {bounds[3]:,} cells are too many for a picture at any --zoom; "
                "leave it out to have the picture scaled down, or give smaller --bounds"
            ) from None
        scale = 1 << ((max(bounds[2:]) - 1) // side).bit_length()
        return life.Viewport(bounds, scale=min(scale, _LARGEST_SCALE))
    return life.Viewport(bounds, zoom=zoom)


def _aged(start: life.Pattern, result: life.Pattern, view: life.Viewport) -> NDArray[np.uint8]:
    """A view of `result`, with the ages that its cells have reached since `start`."""
    if result.states > 2 or view.scale > 1:
        return view.see(result)
    generations = result.generation - start.generation
    universe = life.Universe(start.advance(max(generations - _OLDEST, 0)))
    while universe.generation < result.generation:
        view.see(universe.pattern)
        universe.step()
    return view.see(result)


def _picture(
    start: life.Pattern, result: life.Pattern, bounds: Bounds | None, zoom: int | None
) -> NDArray[np.uint8]:
    view = _view(bounds or life.Viewport.box_around([result]), zoom)
    if view.scale > 1 and not bounds:
        return result.thumbnail(_SCALED_SIDE)
    return life.draw(_aged(start, result, view), zoom=view.zoom, rule=result.rule)


def _record(
    start: life.Pattern, path: Path, generations: int, frames: int | None, **settings: Any
) -> None:
    """The run or, if there was none, the first generations."""
    with progress_bar("Drawing") as show:
        life.animate(
            start,
            path,
            generations=generations or None,
            max_frames=frames,
            progress=lambda done: show(done / (frames or _USUAL_FRAMES)),
            **settings,
        )


def demo(folder: Path) -> list[DemoRow]:
    cells = np.random.default_rng(0).integers(2, size=(1024, 1024), dtype=np.uint8)
    soup, gun = cells[:64, :80], life.named("Gosper glider gun")
    save_picture(
        life.draw(life.step(cells[:160, :240], 120, ages=True), zoom=4), folder / "life.png"
    )
    life.animate(life.World(soup, ages=True), folder / "life.gif", frames=100, zoom=5)
    jobs = {
        "1024×1024 torus, 1000 generations": lambda: life.step(cells, 1000),
        "80×64 torus with ages, 1000 generations": lambda: life.step(soup, 1000, ages=True),
        "Gosper gun to generation 2^30": lambda: gun.advance(2**30),
    }
    return [DemoRow("life", work, median_seconds(job)) for work, job in jobs.items()]
