"""`fastcore info`."""

import sys

import click

from fastcore import runtime

OPENMP_SOURCES = {
    "darwin": "run `brew install libomp` or `conda install -c conda-forge llvm-openmp`",
    "win32": "leave CC unset, so that Visual Studio's compiler is used",
    "linux": "use GCC, or install clang's OpenMP (on Debian, libomp-dev)",
}


@click.command("info")
def command() -> None:
    """Show the version, instruction set and threads."""
    info = runtime.info()
    click.echo(f"version          {info.version}")
    click.echo(f"instruction set  {info.isa} (available: {', '.join(info.isas)})")
    click.echo(f"threads          {info.threads}")
    click.echo(f"OpenMP           {'yes' if info.openmp else 'no, so one thread only'}")
    if not info.openmp:
        source = OPENMP_SOURCES.get(sys.platform, "install your compiler's OpenMP")
        click.echo(
            "\nTo get threads, install a released wheel of fastcore-kernels. To build with them,\n"
            f"{source},\n"
            "and then run `pip install .` again in the source folder, without FASTCORE_OPENMP=0."
        )
