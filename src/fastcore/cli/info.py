"""`fastcore info`."""

import click

from fastcore import runtime


@click.command("info")
def command() -> None:
    """Show the version, instruction set and threads."""
    info = runtime.info()
    click.echo(f"version          {info.version}")
    click.echo(f"instruction set  {info.isa} (available: {', '.join(info.isas)})")
    click.echo(f"threads          {info.threads}")
    click.echo(f"OpenMP           {'yes' if info.openmp else 'no, so one thread only'}")
