"""The files that a command writes: checked before the work, and saved before the report."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, TextIO

from fastcore.cli import signals
from fastcore.cli.console import describe
from fastcore.cli.streams import is_standard_output, pour, scratch_folder
from fastcore.runtime.files import check_writable, is_stream


class Input(NamedTuple):
    """A file that the command reads, if `path` is not None."""

    role: str
    path: Path | None
    loss: Callable[[Path], str | None] = lambda output: "it"
    """What would be lost if this output were saved over it, or None if nothing."""


class Outputs:
    """Making one refuses every path that cannot be written, or that would cost an input.

    `check` is given each path, and raises if its format cannot hold the result.
    """

    def __init__(
        self, paths: Iterable[Path], check: Callable[[Path], object], *inputs: Input
    ) -> None:
        self.paths = list(paths)
        for path in self.paths:
            if not path.parent.is_dir():
                raise ValueError(f"{path}: there is no folder {path.parent}")
            check_writable(path)
            check(path)
            for role, source, loss in inputs:
                same = source is not None and _same_file(path, source)
                if same and (lost := "it" if is_stream(path) else loss(path)):
                    raise ValueError(
                        f"{path}: is also {role}, and saving would lose {lost}; choose another name"
                    )
        for first, second in combinations(self.paths, 2):
            same = first.resolve() == second.resolve() and not first.exists()
            if (same or _same_file(first, second)) and first.suffix != second.suffix:
                raise ValueError(f"{second}: is the same file as {first}; choose another name")

    @contextmanager
    def saved(self, save: Callable[[Path], object]) -> Iterator[list[Path]]:
        """Save each file, and yield those written to a block that prints the report.

        A file that fails costs neither the others nor the report: its error comes last. The report
        keeps off a standard stream that has been given data. While signals are held, a save that
        lets one through is left out, and the rest goes on.
        """
        out_taken, err_taken = map(self._goes_to, (sys.stdout, sys.stderr))
        out_taken = out_taken or any(map(is_standard_output, self.paths))
        written, failures = [], []
        for path in self.paths:
            try:
                save(path)
                if is_standard_output(path):
                    pour(path)
            except (OSError, ValueError, MemoryError) as error:
                failures.append(error)
            except KeyboardInterrupt:
                if not signals.are_held():
                    raise
            else:
                written.append(path)
        try:
            with ExitStack() as streams:
                if err_taken:
                    streams.enter_context(redirect_stderr(io.StringIO()))
                if out_taken:
                    streams.enter_context(redirect_stdout(sys.stderr))
                yield written
        finally:
            if faults := [error for error in failures if not isinstance(error, BrokenPipeError)]:
                raise ValueError("; ".join(map(describe, faults)))
        if failures:
            raise failures[0]

    def _goes_to(self, stream: TextIO) -> bool:
        """Whether an output is the file or pipe behind `stream`. A terminal may show both."""
        try:
            status = os.fstat(stream.fileno())
        except (AttributeError, OSError, ValueError):
            return False
        shared = (os.path.samestat(status, path.stat()) for path in self.paths if path.exists())
        return not stat.S_ISCHR(status.st_mode) and any(shared)


@contextmanager
def rehearsal(save: Callable[[Path], object], path: Path) -> Iterator[Path]:
    """Save under the same name in a scratch folder, to learn what saving as `path` would do."""
    with scratch_folder() as folder:
        trial = Path(folder, path.name)
        try:
            save(trial)
        except ValueError as error:
            raise ValueError(str(error).replace(str(trial), str(path))) from None
        yield trial


def _same_file(first: Path, second: Path) -> bool:
    return first.is_file() and second.is_file() and first.samefile(second)
