"""`fastcore design`."""

import os
import re
import shlex
from functools import partial
from pathlib import Path
from typing import Any, Literal

import click

from fastcore import words
from fastcore.cli.fill import options
from fastcore.cli.fill.report import Report, as_option
from fastcore.cli.outputs import Input, Outputs
from fastcore.cli.streams import InputPath
from fastcore.cli.words import language_option, open_dictionary

_EXAMPLE = ("paper tiger, cash cow, lone wolves",)
_ARGUMENT = re.compile("`(start|size|max_words|max_blocks|long_entries)`")


@click.command("design")
@click.argument("entries", metavar="[ENTRY]...", nargs=-1)
@click.option("--start", type=InputPath(), help="A partial grid, whose letters and blocks stay.")
@click.option("--size", help="The width and the height.  [default: 15x15, or the start's]")
@click.option(
    "--symmetry",
    type=click.Choice(["half", "mirror", "none"]),
    default="half",
    show_default=True,
    help="A half turn, or with --start also left to right, or none.",
)
@click.option("--max-words", type=int, help="The most entries in all.  [default: 78 for 15x15]")
@click.option("--max-blocks", type=int, help="The most blocks.  [default: a fifth of the cells]")
@click.option(
    "--long-entries", type=int, default=0, help="The fewest added entries of 9 or more letters."
)
@options.dictionary
@options.fold
@language_option
@options.encoding
@options.grid_encoding
@options.min_score
@options.allow_related
@options.max_shared
@options.exclude
@options.exclude_from
@options.seed
@click.option("--timeout", type=float, help="Seconds to give up after.  [default: 30]")
@options.improve
@options.threads
@options.output
@options.font
@options.as_json
def command(
    entries: tuple[str, ...],
    start: Path | None,
    size: str | None,
    word_list: Path | None,
    fold: Literal["letters", "case"],
    language: str | None,
    encoding: str,
    grid_encoding: str,
    exclude: tuple[str, ...],
    exclude_from: tuple[Path, ...],
    timeout: float | None,
    output: tuple[Path, ...],
    font: Path | None,
    as_json: bool,
    **search: Any,
) -> None:
    """Lay out a crossword around theme entries or a partial grid, and fill it.

    Quote an entry of several words, or part the entries with commas or line breaks. An empty
    ENTRY, "", makes a grid with no theme. With --start, each ENTRY names a theme entry in that
    grid. Without either, a 15x15 grid in the built-in English gets an example theme. The exit
    status is 1 if no grid is found. After Ctrl-C, the best fill so far is printed and saved.
    """
    sides = None if size is None else _sides(size)
    if not entries and start is None and sides in (None, (15, 15)) and word_list is None:
        entries = () if search["long_entries"] else _EXAMPLE
    grid = None if start is None else words.Grid.load(start, encoding=grid_encoding)
    outputs = Outputs(
        output,
        partial(options.check_output, grid or words.Grid.empty(3, 3), font),
        Input("the start", start),
        Input("the word list", word_list),
        Input("the font", font),
        *(Input("a word list", each) for each in exclude_from),
    )
    dictionary = open_dictionary(word_list, fold=fold, language=language, encoding=encoding)
    run = partial(
        words.design,
        _theme(entries),
        dictionary,
        start=grid,
        size=sides,
        exclude=options.listed("--exclude", exclude, exclude_from, dictionary, encoding),
        timeout=30 + search["improve"] if timeout is None else timeout,
        **search,
    )
    try:
        Report(as_json).search(run, outputs, font)
    except ValueError as error:
        raise ValueError(_ARGUMENT.sub(as_option, str(error))) from None


def _sides(size: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"(\d{1,9})(?:\s*[xX×]\s*(\d{1,9}))?", size.strip())):
        raise ValueError(f"--size takes a width and a height, as in 15x15, not {size!r}")
    return int(sides[1]), int(sides[2] or sides[1])


def _theme(arguments: tuple[str, ...]) -> list[str]:
    """Without quotes the shell splits `paper tiger, cash cow`, so such words are joined again."""
    for argument in arguments:
        is_bare_name = len(arguments) == 1 and os.path.isfile(argument)  # noqa: PTH113
        if is_bare_name or options.names_a_file(argument):
            raise ValueError(
                f'{argument} names a file; write "$(cat {shlex.quote(argument)})" for its lines, '
                "or put a comma after it if it is an entry"
            )
    has_lines = any(len(argument.splitlines()) > 1 for argument in arguments)
    if has_lines or (len(arguments) > 1 and any(" " in argument for argument in arguments)):
        return list(arguments)
    line = " ".join(arguments)
    return options.items([line] if "," in line else arguments)
