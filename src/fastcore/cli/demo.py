"""`fastcore demo`."""

from importlib import import_module
from itertools import chain
from pathlib import Path

import click

from fastcore import runtime
from fastcore.cli.console import duration, print_table, printable
from fastcore.cli.timing import DemoRow
from fastcore.runtime.files import check_writable

# Each of these modules has a `demo(folder) -> list[DemoRow]`, which saves these pictures.
PICTURES = {
    "life": ("life.png", "life.gif"),
    "particles": ("flock.png", "galaxy.png"),
    "rsqrt": ("normals.png",),
    "sprites": ("sprites.png",),
    "words": ("words.png",),
    "fill": ("crossword.png",),
    "xo": ("xo.png",),
}


@click.command("demo")
@click.option(
    "-o",
    "--output",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="fastcore-demo",
    show_default=True,
    help="The folder for the pictures.",
)
def command(folder: Path) -> None:
    """Run every kernel on an example, time it and save pictures."""
    folder.mkdir(parents=True, exist_ok=True)
    for picture in chain(*PICTURES.values()):
        check_writable(folder / picture)
    rows: list[DemoRow] = []
    for name in PICTURES:
        rows += import_module(f"fastcore.cli.{name}").demo(folder)
    print_table(
        ["Kernel", "Work", "Time"],
        [(row.kernel, row.work, duration(row.seconds)) for row in rows],
        labels=2,
    )
    info = runtime.info()
    click.echo(f"\nInstruction set: {info.isa}. Threads: {info.threads}.")
    click.echo(f"Pictures are in {printable(str(folder.resolve()))}")
