"""What commands print: users' text, tables and progress bars."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TextIO

from fastcore.cli import signals

if sys.platform == "win32":
    from fastcore.cli.console import windows


def printable(text: str) -> str:
    """`text` with its control characters escaped, so that a terminal shows it and obeys none."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


@contextmanager
def standard_streams() -> Iterator[None]:
    """Set up the output for a command."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # As standard error is already.
    with ExitStack() as undo:
        if sys.platform == "win32":
            undo.enter_context(windows.standard_streams())
        yield


def is_terminal(stream: TextIO | None) -> bool:
    if sys.platform == "win32":
        return stream is not None and windows.is_console(stream)
    return stream is not None and stream.isatty()


def describe(error: Exception) -> str:
    """The file that an error concerns, if any, and its cause."""
    if isinstance(error, OSError) and error.filename is not None:
        return f"{os.fsdecode(error.filename)}: {error.strerror}"
    return str(error) or ("out of memory" if isinstance(error, MemoryError) else repr(error))


def duration(seconds: float) -> str:
    """Three significant figures, in the unit that suits."""
    for unit, size in (("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s" if seconds < 999.5 else f"{seconds:,.0f} s"


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]], *, labels: int = 1) -> None:
    """Print a table whose first `labels` columns are text, and the others figures."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    console = Console(markup=False, emoji=False, highlight=False)

    def shown(text: str) -> str:
        """Escaped here already, so that the columns line up."""
        return printable(text).encode(console.encoding, "backslashreplace").decode(console.encoding)

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, header in enumerate(headers):
        table.add_column(header, justify="left" if column < labels else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(shown, row))
    console.print(table)


@signals.guarded
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that shows the fraction done, if standard error is a terminal."""
    if not is_terminal(sys.stderr):
        yield lambda fraction: None
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(label, total=1)
        yield lambda fraction: progress.update(task, completed=fraction)
