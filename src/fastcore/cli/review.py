"""`fastcore review`."""

import json
from pathlib import Path
from typing import Literal

import click

from fastcore.cli.console import printable
from fastcore.cli.fill import options
from fastcore.cli.streams import InputPath
from fastcore.cli.words import language_option, open_dictionary
from fastcore.words import Grid, review

_ROWS = ("cow", "are", "bet")
_CLUES = {"cow": "Dairy animal", "are": "Exist", "bet": "Wager"}
_CLUES |= {"cab": "Taxi", "ore": "Mine find", "wet": "Not dry"}


@click.command("review")
@click.argument("path", metavar="[GRID]", type=InputPath(), required=False)
@options.theme
@click.option(
    "--min-score", type=int, default=40, show_default=True, help="An entry below this is weak."
)
@options.dictionary
@options.fold
@language_option
@options.encoding
@options.grid_encoding
@options.as_json
def command(
    path: Path | None,
    theme: tuple[str, ...],
    min_score: int,
    word_list: Path | None,
    fold: Literal["letters", "case"],
    language: str | None,
    encoding: str,
    grid_encoding: str,
    as_json: bool,
) -> None:
    """Check a crossword as an editor would.

    GRID is a .ipuz or .puz file, or text. This prints the counts of words, blocks and cheaters, and
    then each duplicate, weak entry, empty slot, missing clue and clue that holds an answer. The
    exit status is 1 if there is any such problem.
    """
    grid = Grid.load(path, encoding=grid_encoding) if path else Grid(_ROWS).with_clues(_CLUES)
    dictionary = open_dictionary(word_list, fold=fold, language=language, encoding=encoding)
    found = review(grid, dictionary, theme=options.items(theme), min_score=min_score)
    if as_json:
        problems = [
            {"kind": each.kind, "slots": [slot.name for slot in each.slots], "message": str(each)}
            for each in found.problems
        ]
        click.echo(json.dumps(vars(found) | {"problems": problems}))
    else:
        click.echo("\n".join(map(printable, str(found).splitlines())))
    if found.problems:
        raise click.exceptions.Exit(1)
