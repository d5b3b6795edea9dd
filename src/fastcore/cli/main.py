"""Finds the subcommand, and turns a user's mistake into one line and exit status 2."""

import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from fastcore.cli.console import printable
from fastcore.runtime.report import VERSION

# Each is a module here with a `command`, imported only when it runs.
COMMANDS = ("demo", "info", "life", "rsqrt", "sprites", "words", "fill", "xo")


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"fastcore.cli.{cmd_name}").command
        return command


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION)
@click.pass_context
def fastcore(context: click.Context) -> None:
    """Fast kernels for grid games and simulations.

    Every command runs without arguments, on a built-in example.
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def main(arguments: list[str] | None = None) -> NoReturn:
    try:
        status = fastcore.main(arguments, prog_name="fastcore", standalone_mode=False)
    except click.Abort:
        sys.exit(130)
    except click.ClickException as error:
        _fail(error.format_message())
    except OSError as error:
        named = error.filename is not None
        _fail(f"{os.fsdecode(error.filename)}: {error.strerror}" if named else str(error))
    except MemoryError as error:
        _fail(str(error) or "out of memory")
    except (ValueError, ModuleNotFoundError) as error:
        _fail(str(error))
    sys.exit(status or 0)


def _fail(message: str) -> NoReturn:
    click.echo(f"fastcore: {printable(' '.join(message.splitlines()))}", err=True)
    sys.exit(2)
