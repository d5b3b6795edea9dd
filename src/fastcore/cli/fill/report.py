"""What `fill` and `design` print and save: text for a reader, or one JSON object for a program."""

import json
import re
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import NoReturn

import click

from fastcore.cli import signals
from fastcore.cli.console import duration
from fastcore.cli.fill.options import save
from fastcore.cli.fill.view import Stopped
from fastcore.cli.outputs import Outputs
from fastcore.cli.streams import named
from fastcore.runtime.files import format_suffix
from fastcore.words import FillResult, Grid, Slot, VerifiedWords

_MOST_NAMED = 8


class Report:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json

    def search(
        self,
        run: Callable[..., FillResult],
        outputs: Outputs,
        font: Path | None,
        previous: Grid | None = None,
        screen: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        """Run `fill` or `design`, and report its result or, if it is stopped, its best fill."""
        best: deque[FillResult] = deque(maxlen=1)
        with signals.held(), _warnings_last():
            try:
                with screen(), signals.let_through():
                    best.append(run(on_fill=best.append))
            except (KeyboardInterrupt, SystemExit, Stopped) as stop:  # A lost terminal exits.
                if best:
                    self._result(best[0], outputs, font, previous)
                if not isinstance(stop, Stopped):
                    raise
                if not best:
                    self.give_up("stopped", "the search had not ended")
                raise click.exceptions.Exit(1) from None
            self._result(best[0], outputs, font, previous)

    def _result(
        self, result: FillResult, outputs: Outputs, font: Path | None, previous: Grid | None
    ) -> None:
        """A failure saves only its pictures, so that no puzzle is replaced by a part of one."""
        shown = result.grid or result.partial
        assert shown is not None
        result = replace(result, reason=re.sub(r"`(\w+)`", as_option, result.reason))
        if result.grid is None:
            outputs.paths = [path for path in outputs.paths if format_suffix(path) == ".png"]
        changed = None if previous is None or result.grid is None else _changed(previous, shown)
        with outputs.saved(partial(save, shown, font, result.trouble)) as written:
            if self.as_json:
                click.echo(json.dumps(_fields(result, changed, written)))
            else:
                _describe(result, changed)
        if result.grid is None:
            raise click.exceptions.Exit(1)

    def count(self, count: int) -> None:
        click.echo(json.dumps({"status": "counted", "count": count}) if self.as_json else count)

    def fills(self, grids: Iterator[Grid]) -> None:
        """As text, each is printed when it is found. No timeout or signal loses one."""
        found: list[list[str]] = []
        none = True
        try:
            with self.ending_on_timeout(fills=found):
                for grid in grids:
                    if self.as_json:
                        found.append(_rows(grid))
                    else:
                        click.echo(grid if none else f"\n{grid}")
                    none = False
        except KeyboardInterrupt:
            if found:
                click.echo(json.dumps({"status": "stopped", "fills": found}))
            raise
        if none:
            self.give_up("impossible", "the grid has no fill", fills=found)
        if self.as_json:
            click.echo(json.dumps({"status": "filled", "fills": found}))

    def candidates(self, slot: Slot, run: Callable[..., list[str]], verify: bool) -> None:
        """Run `candidates`, and report its words or, if it is stopped, those decided so far."""
        verdicts: dict[str, Grid | None] = {}
        with signals.held(), self.ending_on_timeout():
            try:
                with signals.let_through():
                    words = run(verify=verify, on_verdict=verdicts.__setitem__)
            except KeyboardInterrupt:
                if verdicts:
                    listed = run(timeout=None)
                    fills = {word: fill for word in listed if (fill := verdicts.get(word))}
                    undecided = [word for word in listed if word not in verdicts]
                    self._words(slot, VerifiedWords(fills, undecided), "stopped")
                raise
            self._words(slot, words, "timeout")
            if isinstance(words, VerifiedWords) and words.undecided:
                raise click.exceptions.Exit(1)

    def _words(self, slot: Slot, words: list[str], why_undecided: str) -> None:
        verified = words if isinstance(words, VerifiedWords) else None
        undecided = [] if verified is None else verified.undecided
        if self.as_json:
            fills = None if verified is None else {w: _rows(verified.fills[w]) for w in words}
            fields = {
                "status": why_undecided if undecided else "listed",
                "slot": slot.name,
                "candidates": words,
                "fills": fills,
                "undecided": None if verified is None else undecided,
            }
            click.echo(json.dumps(fields))
        else:
            click.echo("".join(f"{word}\n" for word in words), nl=False)
            if undecided:
                summary = f"{len(undecided):,} undecided: {_some(undecided)}"
                click.echo(f"{why_undecided}: {summary}", err=True)

    @contextmanager
    def ending_on_timeout(self, **fields: object) -> Iterator[None]:
        try:
            yield
        except TimeoutError as error:
            self.give_up("timeout", str(error), **fields)

    def give_up(self, status: str, reason: str, **fields: object) -> NoReturn:
        if self.as_json:
            click.echo(json.dumps({"status": status, "reason": reason, **fields}))
        else:
            click.echo(f"{status}: {reason}", err=True)
        raise click.exceptions.Exit(1)


@contextmanager
def _warnings_last() -> Iterator[None]:
    """Shown at once, a warning could vanish with the live view, or fail and cost a save."""
    caught: list[warnings.WarningMessage] = []
    try:
        with warnings.catch_warnings(record=True) as caught:
            yield
    finally:
        with suppress(OSError):
            for each in caught:
                warnings.showwarning(each.message, each.category, each.filename, each.lineno)


def as_option(argument: re.Match[str]) -> str:
    return "--" + argument[1].replace("_", "-")


def _describe(result: FillResult, changed: list[Slot] | None) -> None:
    stats = result.stats
    effort = f"{stats.nodes:,} nodes, {stats.backtracks:,} backtracks, {duration(stats.seconds)}"
    if result.grid is not None:
        click.echo(result.grid)
        click.echo(f"filled: mean score {result.score:.1f} ({effort})", err=True)
        if changed is not None:
            entries = [f"{slot.name} {result.grid.entry(slot)}" for slot in changed]
            click.echo(f"changed {len(changed)}: {_some(entries)}".removesuffix(": "), err=True)
        return
    click.echo(f"{result.status}: {result.reason} ({effort})", err=True)
    if result.partial is not None and result.trouble:
        click.echo(_marked(result.partial, result.trouble), err=True)
        names = _some([slot.name for slot in result.trouble])
        click.echo(f"trouble, marked with ?: {names}", err=True)


def _marked(grid: Grid, trouble: Sequence[Slot]) -> str:
    """The grid as text, with `?` in these slots' empty cells."""
    blamed = {cell for slot in trouble for cell in slot.cells}
    empty = ((y, x) for y, row in enumerate(grid.cells) for x, c in enumerate(row) if c == ".")
    mark = click.style("?", fg="red", bold=True)
    return re.sub(r"[.?]", lambda _: mark if next(empty) in blamed else ".", str(grid))


def _fields(
    result: FillResult, changed: list[Slot] | None, written: list[Path]
) -> dict[str, object]:
    grid = result.grid
    return {
        "status": result.status,
        "grid": grid and _rows(grid),
        "entries": grid and {slot.name: grid.entry(slot) for slot in grid.slots},
        "score": result.score,
        "changed": changed and [slot.name for slot in changed],
        "reason": result.reason or None,
        "slot": result.slot and result.slot.name,
        "partial": result.partial and _rows(result.partial),
        "trouble": None if grid else [slot.name for slot in result.trouble],
        **asdict(result.stats),
        "wrote": list(map(named, written)),
    }


def _changed(previous: Grid, grid: Grid) -> list[Slot]:
    """The slots that were filled, and with other letters than they had."""
    differing = {
        (y, x)
        for y, row in enumerate(grid.cells)
        for x, cell in enumerate(row)
        if grid.capitals(cell) != grid.capitals(previous.cells[y][x])
    }
    filled = (slot for slot in grid.slots if "." not in grid.entry(slot))
    return [slot for slot in filled if differing.intersection(slot.cells)]


def _rows(grid: Grid) -> list[str]:
    return str(grid).splitlines()


def _some(items: Sequence[str]) -> str:
    rest = len(items) - _MOST_NAMED
    return ", ".join(items[:_MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
