"""Finds the subcommand, and turns a user's mistake into one line and exit status 2."""

import sys

try:
    import warnings
    from importlib import import_module
    from typing import NoReturn

    import click

    from fastcore.cli import signals
    from fastcore.cli.console import describe, printable, standard_streams
    from fastcore.cli.streams import named
except KeyboardInterrupt:  # These take most of the time until `main` handles signals.
    sys.exit(130)

# Each is a module here with a `command`, imported only when it runs.
COMMANDS = (
    "demo", "info", "life", "census", "rsqrt", "sprites", "words", "fill", "design", "review", "xo"
)  # fmt: skip


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"fastcore.cli.{cmd_name}").command
        return command


def _show_version(context: click.Context, option: click.Parameter, wanted: bool) -> None:
    if wanted:
        # Not imported at the top, where a bad FASTCORE_ISA would fail outside `main`.
        from fastcore.runtime.report import VERSION

        click.echo(f"fastcore, version {VERSION}")
        context.exit()


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and exit.",
)
@click.pass_context
def fastcore(context: click.Context) -> None:
    """Fast kernels for grid games and simulations.

    Every command runs without arguments, on a built-in example.
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


@standard_streams()
def main(arguments: list[str] | None = None) -> NoReturn:
    try:
        with signals.caught(), warnings.catch_warnings(action="once", category=UserWarning):
            warnings.showwarning = _show_warning
            status = fastcore.main(
                arguments,
                prog_name="fastcore",
                standalone_mode=False,
                windows_expand_args=False,  # A ? or * belongs to a word's pattern, or to a grid.
            )
    except (click.Abort, KeyboardInterrupt):
        sys.exit(signals.exit_status())
    except click.ClickException as error:
        _fail(error.format_message())
    except (OSError, MemoryError, ValueError, ModuleNotFoundError) as error:
        _fail(describe(error))
    sys.exit(status or 0)


def _show_warning(message: Warning | str, *details: object, **more: object) -> None:
    click.echo(f"fastcore: warning: {printable(str(message))}", err=True)


def _fail(message: str) -> NoReturn:
    click.echo(f"fastcore: {printable(' '.join(named(message).splitlines()))}", err=True)
    sys.exit(2)
