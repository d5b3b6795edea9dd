"""`fastcore census`."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import click

from fastcore import life
from fastcore.cli import signals
from fastcore.cli.census.gallery import gallery
from fastcore.cli.console import duration, print_table, printable, progress_bar
from fastcore.cli.life.options import generations
from fastcore.cli.outputs import Input, Outputs
from fastcore.cli.streams import OutputPath, named
from fastcore.runtime.checks import integer
from fastcore.runtime.pictures import check_picture, save_picture

MAX_SOUPS = 10**18
_COMMONEST, _RAREST = 30, 20


def _count(text: str) -> int:
    try:
        return generations(text)
    except click.BadParameter:
        raise click.BadParameter(f"{text!r} is no count of soups; write 1000 or 1e6") from None


@click.command("census")
@click.argument("soups", type=_count, default="10000")
@click.option(
    "-r", "--rule", default="B3/S23", show_default=True, help="B/S or Hensel, without B0."
)
@click.option(
    "--symmetry",
    default="C1",
    show_default=True,
    help="C1 for none, or C2_4, D2_x, D8_1 and so on.",
)
@click.option("--seed", default="", help="The text before each soup's number, such as mine or 7:")
@click.option("--start", type=click.IntRange(0), default=0, help="The number of the first soup.")
@click.option(
    "--resume",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Keep the census in this JSON file, and run only the soups that it lacks.",
)
@click.option("--threads", type=click.IntRange(1, 256), help="[default: all cores]")
@click.option(
    "-o",
    "--output",
    type=OutputPath(".png"),
    help="The picture of the rarest finds.  [default: census.png]",
)
@click.option("--no-picture", is_flag=True, help="Write no picture.")
@click.option("--all", "every_row", is_flag=True, help="Print every row of a long table.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole census as JSON.")
def command(
    soups: int,
    rule: str,
    symmetry: str,
    seed: str,
    start: int,
    resume: Path | None,
    threads: int | None,
    output: Path | None,
    no_picture: bool,
    every_row: bool,
    as_json: bool,
) -> None:
    """Run random soups, and count the objects that they leave.

    SOUPS is how many: 10000 by default, or for instance 1e6. Ctrl-C, SIGTERM or SIGHUP ends the
    search early, and it reports what it has found.
    """
    integer("SOUPS", soups, low=1, high=MAX_SOUPS)
    if output and no_picture:
        raise click.UsageError("give either --output or --no-picture")
    if resume == Path("-"):
        raise click.UsageError("--resume needs a file that it can read and replace, not -")
    search = partial(life.census, seed=seed, start=start, rule=rule, symmetry=symmetry)
    with signals.held():
        empty = search(0)
        paths = [] if no_picture else [output or Path("census.png")]

        def check(path: Path) -> None:
            if resume and path.resolve() == resume.resolve():  # It may not be there yet.
                raise ValueError(f"{path}: is also the census to resume; choose another name")
            check_picture(path, gallery(empty).shape[1::-1])

        outputs = Outputs(paths, check, Input("the census to resume", resume))
        earlier, started = search(0, resume=resume), perf_counter()
        found, stopped = _until_a_signal(
            partial(search, threads=threads, resume=resume), soups, earlier
        )
        seconds = perf_counter() - started
        with outputs.saved(lambda path: _save_gallery(found, path)) as written:
            if as_json:
                details = {"seed": seed, "start": start, "seconds": seconds}
                click.echo(json.dumps(vars(found) | details | {"wrote": list(map(named, written))}))
            else:
                _print_report(found, earlier.soups, seconds, every_row)
                if stopped and resume:
                    click.echo("Stopped early. To go on, run the same command again")
                elif found.soups < soups:
                    click.echo(f"Stopped early. To go on, use --start {start + found.soups}")
                for path in written:
                    click.echo(f"The rarest finds are drawn in {printable(named(path))}")


def _until_a_signal(
    search: Callable[..., life.Census], soups: int, earlier: life.Census
) -> tuple[life.Census, bool]:
    """The census, and whether a signal came. One can only get through at a report of progress."""
    with progress_bar("Soups") as show:

        def progress(done: int) -> None:
            with signals.let_through():
                pass
            show(done / soups)

        try:
            return search(soups, progress=progress), False
        except KeyboardInterrupt as stop:
            return getattr(stop, "census", earlier), True


def _save_gallery(found: life.Census, path: Path) -> None:
    """Drawing can take seconds, so a further signal leaves the picture out."""
    with signals.let_through():
        pixels = gallery(found)
    save_picture(pixels, path)


def _print_report(found: life.Census, earlier: int, seconds: float, every_row: bool) -> None:
    """`earlier` of the soups came from a file."""
    rows = [
        (row["apgcode"], row["name"] or "", row["speed"] or "", row["sample"], f"{row['count']:,}")
        for row in found.table()
    ]
    kinds = len(rows)
    ships = [row for row in rows[_COMMONEST:-_RAREST] if row[2]]
    hidden = kinds - _COMMONEST - _RAREST - len(ships)
    if hidden > 1 and not every_row:
        rows[_COMMONEST:-_RAREST] = [(f"({hidden:,} more: see --all)", "", "", "", ""), *ships]
    if rows:
        headers = "Object", "Name", "Speed", "First soup", "Count"
        used = [column for column in range(len(headers)) if any(row[column] for row in rows)]
        head, *body = ([row[column] for column in used] for row in (headers, *rows))
        print_table(head, body, labels=len(used) - 1)
        click.echo()
    new = f", of which {found.soups - earlier:,} were run" if earlier else ""
    click.echo(
        f"Rule {printable(found.rule)}, symmetry {found.symmetry}. Soups: {found.soups:,}{new} in "
        f"{duration(seconds)}. Objects: {sum(found.counts.values()):,}. Kinds: {kinds:,}."
    )
