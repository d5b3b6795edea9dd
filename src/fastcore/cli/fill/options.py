"""The options that `fastcore fill` and `fastcore design` share."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import click

from fastcore.cli.outputs import rehearsal
from fastcore.cli.streams import InputPath, OutputPath
from fastcore.cli.words import open_dictionary
from fastcore.runtime.files import format_suffix
from fastcore.words import Dictionary, Grid, Slot

dictionary = click.option(
    "-d", "--dictionary", "word_list", type=InputPath(), help="A word list or compiled file."
)
fold = click.option(
    "--fold",
    type=click.Choice(["letters", "case"]),
    default="letters",
    show_default=True,
    help="'letters' takes accents, spaces and punctuation off the list; 'case' keeps them.",
)
encoding = click.option("--encoding", default="utf-8-sig", help="The word list's encoding.")
grid_encoding = click.option("--grid-encoding", default="utf-8-sig", help="The grid's encoding.")
allow_related = click.option(
    "--allow-related", is_flag=True, help="Allow pairs such as BAKES and BAKING."
)
theme = click.option(
    "--theme", metavar="ANSWERS", multiple=True, help="The theme, as in 'cash cow,paper tiger'."
)
min_score = click.option(
    "--min-score", type=int, default=1, show_default=True, help="Skip words below this."
)
max_shared = click.option(
    "--max-shared", type=int, help="The most letters in a row that two entries may share."
)
exclude = click.option(
    "--exclude", metavar="WORDS", multiple=True, help="Ban words, as in 'ere,oreo'."
)
exclude_from = click.option(
    "--exclude-from", type=InputPath(), multiple=True, help="Ban the words of a list."
)
seed = click.option(
    "--seed", type=int, default=0, show_default=True, help="Others give other fills."
)
improve = click.option(
    "--improve", type=float, default=0, help="Seconds to spend on raising the score."
)
threads = click.option("--threads", type=int, help="The default is all usable cores.")
output = click.option(
    "-o",
    "--output",
    type=OutputPath(".txt", text=True),
    multiple=True,
    help="Save .txt, .ipuz, .puz, .png, .pdf, .svg or .html.",
)
font = click.option("--font", type=InputPath(), help="A font for a .png or .pdf.")
as_json = click.option(
    "--json", "as_json", is_flag=True, help="Print the result as one JSON object."
)


def items(values: Iterable[str]) -> list[str]:
    """What an option was given, as a repeated option or with commas, or in lines."""
    lines = "\n".join(values).replace(",", "\n").splitlines()
    return list(filter(None, map(str.strip, lines)))


def names_a_file(text: str) -> bool:
    """Whether text that should be a word is a file's name, as words.txt is and AC/DC is not."""
    is_path = bool(re.search(r"[./\\]", text)) and os.path.isfile(text)  # noqa: PTH113
    return is_path or bool(re.fullmatch(r".*\.(txt|csv|tsv|dict)(\.gz)?", text, re.IGNORECASE))


def listed(
    option: str, values: Iterable[str], files: Iterable[Path], like: Dictionary, encoding: str
) -> Iterator[str]:
    """The words of an option such as --exclude, and of the lists of its --exclude-from."""
    for name in filter(names_a_file, items(values)):
        raise ValueError(f"{option} takes words, and {name} names a file; use {option}-from")
    read = partial(open_dictionary, fold=like.fold, language=like.language, encoding=encoding)
    return chain(items(values), *map(read, files))


def save(grid: Grid, font: Path | None, highlight: Iterable[Slot], path: Path) -> None:
    """One --font serves all the outputs, so it goes only to those that use one."""
    uses_font = format_suffix(path) in (".png", ".pdf")
    grid.save(path, font=font if uses_font else None, highlight=highlight)


def check_output(grid: Grid, font: Path | None, path: Path) -> None:
    """What would refuse the filled grid mostly refuses this one: suffix, font, text or package."""
    with warnings.catch_warnings(action="ignore"), rehearsal(partial(save, grid, font, ()), path):
        pass
