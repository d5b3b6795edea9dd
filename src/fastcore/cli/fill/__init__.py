"""`fastcore fill`."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import click

from fastcore import words
from fastcore.cli import terminal
from fastcore.cli.fill import options
from fastcore.cli.fill.report import Report
from fastcore.cli.fill.view import LiveView, trace
from fastcore.cli.outputs import Input, Outputs
from fastcore.cli.streams import InputPath
from fastcore.cli.timing import DemoRow, median_seconds
from fastcore.cli.words import language_option, open_dictionary
from fastcore.runtime.files import format_suffix
from fastcore.words import Dictionary, Grid

_PICTURES = (".png", ".pdf", ".svg", ".html", ".htm")
_EXAMPLE = """
    ....#.....#....
    ....#.....#....
    ....#.....#....
    crossword#.....
    ###....#.......
    ......#.....###
    ....#.....#....
    ...#.......#...
    ....#.....#....
    ###.....#......
    .......#....###
    .....#wordsmith
    ....#.....#....
    ....#.....#....
    ....#.....#....
"""
_FILE = InputPath()


@click.command("fill")
@click.argument("path", metavar="[GRID]", type=_FILE, required=False)
@click.option("-x", "--width", type=int, help="Fill an open rectangle this wide.")
@click.option("-y", "--height", type=int, help="Fill an open rectangle this high.")
@options.dictionary
@options.fold
@language_option
@options.encoding
@options.grid_encoding
@options.min_score
@click.option("--allow-repeats", is_flag=True, help="Let an entry appear twice.")
@options.allow_related
@options.max_shared
@options.exclude
@options.exclude_from
@click.option("--prefer", metavar="WORDS", multiple=True, help="Use these words if they fit.")
@click.option("--prefer-from", type=_FILE, multiple=True, help="Prefer the words of a list.")
@click.option("--only", metavar="SLOTS", multiple=True, help="Fill just these, as in '1A,2D'.")
@click.option("--previous", type=_FILE, help="An earlier fill, to change as little as possible.")
@click.option("--replace", metavar="ANSWERS", multiple=True, help="Take these out of a full grid.")
@options.theme
@options.seed
@click.option(
    "--timeout",
    type=float,
    help="Seconds to give up after.  [default: 30 for one fill or --verify]",
)
@options.improve
@options.threads
@options.output
@options.font
@click.option("--trace", "tracing", is_flag=True, help="List words as they come and go, on stderr.")
@click.option("--live", is_flag=True, help="Watch the search in the terminal.")
@click.option("-n", "--fills", "many", type=click.IntRange(min=1), help="Print this many fills.")
@click.option("--count", is_flag=True, help="Count all the fills.")
@click.option("--candidates", "slot", metavar="SLOT", help="List the words for a slot, as in 17A.")
@click.option("--limit", type=click.IntRange(min=0), help="Take only this many candidates.")
@click.option("--verify", is_flag=True, help="Keep the candidates that have a whole fill.")
@options.as_json
def command(
    path: Path | None,
    width: int | None,
    height: int | None,
    word_list: Path | None,
    fold: Literal["letters", "case"],
    language: str | None,
    encoding: str,
    grid_encoding: str,
    exclude: tuple[str, ...],
    exclude_from: tuple[Path, ...],
    prefer: tuple[str, ...],
    prefer_from: tuple[Path, ...],
    only: tuple[str, ...],
    previous: Path | None,
    replace: tuple[str, ...],
    theme: tuple[str, ...],
    timeout: float | None,
    improve: float,
    output: tuple[Path, ...],
    font: Path | None,
    tracing: bool,
    live: bool,
    many: int | None,
    count: bool,
    slot: str | None,
    limit: int | None,
    verify: bool,
    as_json: bool,
    seed: int,
    threads: int | None,
    **rules: Any,
) -> None:
    """Fill a crossword grid or a word square.

    GRID is a .ipuz or .puz file, or text in which '#' is a block and '.' is empty. The exit status
    is 1 if there is no fill, or if the time runs out. A .png then shows where the trouble is.
    After Ctrl-C, the best fill so far is printed and saved, or the words verified so far.
    """
    _check_modes(
        {"--fills": many, "--count": count, "--candidates": slot is not None},
        {"--improve": improve, "--output": output, "--trace": tracing, "--live": live}
        | {
            "--prefer": prefer,
            "--prefer-from": prefer_from,
            "--only": only,
            "--previous": previous,
            "--replace": replace,
            "--theme": theme,
        },
    )
    if replace and previous:
        raise ValueError("--replace and --previous do not go together; choose one")
    if slot is None and (verify or limit is not None):
        raise ValueError(f"{'--verify' if verify else '--limit'} needs --candidates and a slot")
    grid = _open_grid(path, width, height, grid_encoding)
    earlier = None if previous is None else Grid.load(previous, encoding=grid_encoding)
    opened = cache(
        partial(open_dictionary, word_list, fold=fold, language=language, encoding=encoding)
    )
    outputs = Outputs(
        output,
        partial(options.check_output, grid, font),
        Input("the word list", word_list),
        Input("the font", font),
        Input("the grid", path, partial(_loss, grid, path, opened)),
        Input("the previous fill", previous, partial(_loss_of_previous, previous, bool(only))),
        *(Input("a word list", each) for each in exclude_from + prefer_from),
    )
    dictionary, report = opened(), Report(as_json)
    banned = options.listed("--exclude", exclude, exclude_from, dictionary, encoding)
    search = {"timeout": timeout, "threads": threads, "exclude": banned, **rules}
    if slot is not None:
        search["timeout"] = 30 if verify and timeout is None else timeout
        search["exclude"] = list(banned)  # A run that is stopped lists the words again.
        ask = partial(words.candidates, grid, dictionary, slot, limit=limit, **search)
        report.candidates(grid.slot(slot), ask, verify)
    elif count:
        with report.ending_on_timeout():
            report.count(words.count_fills(grid, dictionary, **search))
    elif many:
        with report.ending_on_timeout(fills=[]):
            grids = words.fills(grid, dictionary, seed=seed, **search)
        report.fills(islice(grids, min(many, sys.maxsize)))
    else:
        search |= {"seed": seed, "improve": improve, "previous": earlier}
        search["prefer"] = options.listed("--prefer", prefer, prefer_from, dictionary, encoding)
        search["only"] = options.items(only) if only else None
        search |= {"replace": options.items(replace), "theme": options.items(theme)}
        if live:
            search["observer"] = _live_view(grid, dictionary)
        else:
            search["timeout"] = 30 + improve if timeout is None else timeout
            search["observer"] = partial(trace, must_finish=bool(output)) if tracing else None
        run = partial(words.fill, grid, dictionary, **search)
        screen = terminal.full_screen if live else nullcontext
        report.search(run, outputs, font, grid if replace else earlier, screen)


def demo(folder: Path) -> list[DemoRow]:
    english, grid, square = Dictionary.english(), Grid.parse(_EXAMPLE), Grid.empty(5, 5)
    polished = words.fill(grid, english, improve=0.3).grid
    assert polished is not None
    polished.save(folder / "crossword.png")
    return [
        DemoRow("fill", work, median_seconds(call))
        for work, call in (
            ("a themed 15×15 crossword", lambda: words.fill(grid, english)),
            ("a 5×5 word square", lambda: words.fill(square, english)),
        )
    ]


def _check_modes(modes: dict[str, object], one_fill: dict[str, object]) -> None:
    chosen = [name for name, value in modes.items() if value]
    clashing = chosen + [name for name, value in one_fill.items() if value]
    if one_fill["--trace"] and one_fill["--live"]:
        raise ValueError("--trace and --live do not go together; choose one")
    if chosen and len(clashing) > 1:
        raise ValueError(f"{clashing[0]} and {clashing[1]} do not go together; choose one")


def _open_grid(path: Path | None, width: int | None, height: int | None, encoding: str) -> Grid:
    sides = [side for side in (width, height) if side is not None]
    if path is None:
        return Grid.empty(sides[0], sides[-1]) if sides else Grid.parse(_EXAMPLE)
    if sides:
        raise ValueError("give a grid file or -x and -y, not both")
    return Grid.load(path, encoding=encoding)


def _loss(
    grid: Grid, source: Path | None, opened: Callable[[], Dictionary], saved: Path
) -> str | None:
    """In its own format a grid keeps all that its file held, but a fill folds the given letters."""
    if source is None or _format(source) != _format(saved) or format_suffix(saved) in _PICTURES:
        return "it"
    folded = opened().normalize
    cased = Dictionary([], fold="case", language=opened().language).normalize
    given = {cell for row in grid.cells for cell in row} - {"#", "."}
    changed = [cell for cell in given if folded(cell) != cased(cell)]
    return f"its {min(changed)!r} to --fold {opened().fold}" if changed else None


def _loss_of_previous(source: Path | None, partly: bool, saved: Path) -> str | None:
    """A whole refill may replace the text that it refills, but a puzzle file may have clues."""
    if partly:
        return "its entries outside --only"
    is_text = source is not None and _format(source) == _format(saved) == ".txt"
    return None if is_text and format_suffix(saved) not in _PICTURES else "it"


def _format(path: Path) -> str:
    suffix = format_suffix(path)
    return suffix if suffix in (".puz", ".ipuz") else ".txt"


def _live_view(grid: Grid, dictionary: Dictionary) -> LiveView:
    if not terminal.is_interactive():
        raise ValueError("--live needs a terminal; --trace lists the same steps as text")
    return LiveView(grid.replace(language=dictionary.language or grid.language))
