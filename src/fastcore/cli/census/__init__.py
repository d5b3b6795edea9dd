"""`fastcore census`."""

import json
from pathlib import Path
from time import perf_counter

import click

from fastcore import life
from fastcore.cli import signals
from fastcore.cli.census.gallery import gallery
from fastcore.cli.census.names import common_name
from fastcore.cli.console import duration, print_table, printable, progress_bar
from fastcore.cli.life.options import generations
from fastcore.cli.outputs import Outputs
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
    with signals.held():
        found = life.census(0, seed=seed, start=start, rule=rule, symmetry=symmetry)
        paths = [] if no_picture else [output or Path("census.png")]
        outputs = Outputs(paths, lambda path: check_picture(path, gallery(found).shape[1::-1]))

        started = perf_counter()
        found = _search(found, soups, seed, start, threads)
        seconds = perf_counter() - started
        with outputs.saved(lambda path: _save_gallery(found, path)) as written:
            if as_json:
                details = {"seed": seed, "start": start, "seconds": seconds}
                click.echo(json.dumps(vars(found) | details | {"wrote": list(map(named, written))}))
            else:
                _print_report(found, seconds, every_row)
                if found.soups < soups:
                    click.echo(f"Stopped early. To go on, use --start {start + found.soups}")
                for path in written:
                    click.echo(f"The rarest finds are drawn in {printable(named(path))}")


def _search(
    found: life.Census, soups: int, seed: str, start: int, threads: int | None
) -> life.Census:
    """Fill an empty census, until a signal. One can only get through at a report of progress."""
    with progress_bar("Soups") as show:

        def progress(done: int) -> None:
            with signals.let_through():
                pass
            show(done / soups)

        try:
            return life.census(
                soups,
                seed=seed,
                start=start,
                rule=found.rule,
                symmetry=found.symmetry,
                threads=threads,
                progress=progress,
            )
        except KeyboardInterrupt as stop:
            found = getattr(stop, "census", found)
    return found


def _save_gallery(found: life.Census, path: Path) -> None:
    """Drawing can take seconds, so a further signal leaves the picture out."""
    with signals.let_through():
        pixels = gallery(found)
    save_picture(pixels, path)


def _print_report(found: life.Census, seconds: float, every_row: bool) -> None:
    rows = [
        (code, common_name(code, found.rule), found.samples[code][0], f"{count:,}")
        for code, count in found.counts.items()
    ]
    kinds = len(rows)
    hidden = kinds - _COMMONEST - _RAREST
    if hidden > 1 and not every_row:
        rows[_COMMONEST:-_RAREST] = [(f"({hidden:,} more: see --all)", "", "", "")]
    if any(name for _, name, _, _ in rows):
        print_table(["Object", "Name", "First soup", "Count"], rows, labels=3)
    elif rows:
        print_table(
            ["Object", "First soup", "Count"], [row[:1] + row[2:] for row in rows], labels=2
        )
    if rows:
        click.echo()
    click.echo(
        f"Rule {printable(found.rule)}, symmetry {found.symmetry}. Soups: {found.soups:,} in "
        f"{duration(seconds)}. Objects: {sum(found.counts.values()):,}. Kinds: {kinds:,}."
    )
