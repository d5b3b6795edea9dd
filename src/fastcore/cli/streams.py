"""`-` as a file name: standard input or output.

The readers and writers take paths, seek, and go by the suffix. So a file in a scratch folder stands
in for the stream, until the command ends.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import Any, cast

import click

from fastcore.cli import signals
from fastcore.cli.console import is_terminal

MAX_INPUT_BYTES = 1 << 28

_INPUT, _OUTPUT = "standard input", "standard output"
_CHUNK = 1 << 20
_STAND_INS: dict[str, str] = {}
"""The stream of each stand-in's path and folder. It outlasts the command, for its errors."""


class InputPath(click.Path):
    """The type of a parameter that names a file to read."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value != "-" or ctx is None:
            return super().convert(value, param, ctx)
        if sys.stdin is None:
            raise ValueError(f"{_INPUT} is closed")
        path = _stand_in(ctx, _INPUT, "")
        stream = cast(BufferedIOBase, sys.stdin.buffer)
        with path.open("wb") as file:
            while chunk := stream.read1(_CHUNK):  # `read` would wait for a second Ctrl-D.
                if file.tell() + len(chunk) > MAX_INPUT_BYTES:
                    raise ValueError(
                        f"{_INPUT}: holds more than the limit of {MAX_INPUT_BYTES:,} bytes"
                    )
                file.write(chunk)
        return path


class OutputPath(click.Path):
    """The type of a parameter that names one of a command's `Outputs`.

    Standard output gets the format of `suffix`. Unless that is `text`, a terminal is refused.
    """

    def __init__(self, suffix: str, *, text: bool = False) -> None:
        super().__init__(dir_okay=False, path_type=Path)
        self.suffix, self.text = suffix, text

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value != "-" or ctx is None:
            return super().convert(value, param, ctx)
        if sys.stdout is None:
            raise ValueError(f"{_OUTPUT} is closed")
        if is_terminal(sys.stdout) and not self.text:
            raise ValueError(f"a terminal cannot show a {self.suffix} file; redirect {_OUTPUT}")
        return _stand_in(ctx, _OUTPUT, self.suffix)


def is_standard_output(path: Path) -> bool:
    return _STAND_INS.get(str(path)) == _OUTPUT


def pour(path: Path) -> None:
    """Copy a stand-in that has been saved to standard output."""
    sys.stdout.flush()
    with path.open("rb") as file:
        shutil.copyfileobj(file, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def named(text: str | os.PathLike[str]) -> str:
    """A path or a message, with the name of each stream in place of its stand-in."""
    text = os.fspath(text)
    for path, name in _STAND_INS.items():
        text = text.replace(path, name)
    return text


@signals.guarded
def scratch_folder() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        yield folder


def _stand_in(context: click.Context, name: str, suffix: str) -> Path:
    if name in context.meta:
        raise ValueError(f"only one file can be -, for {name}")
    # The root, as a subcommand's own context is not closed if a later argument is refused.
    folder = context.find_root().with_resource(scratch_folder())
    context.meta[name] = path = Path(folder, name + suffix)
    _STAND_INS[str(path)] = _STAND_INS[folder] = name  # In this order, as one holds the other.
    return path
