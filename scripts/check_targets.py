"""Compiles the package's C for macOS with zig's clang, and fails on any error.

This finds what only that platform's headers and integer types show. It links nothing, and it has no
OpenMP. `make test-targets` runs it, and it needs micromamba.
"""

import os
import runpy
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

HOME = Path("build/targets")
ERRORS = ["implicit-function-declaration", "incompatible-pointer-types", "shift-count-overflow"]


class Target(NamedTuple):
    zig: str
    conda: str
    wheel: str


TARGETS = [
    Target("aarch64-macos", "osx-arm64", "macosx_14_0_arm64"),
    Target("x86_64-macos", "osx-64", "macosx_14_0_x86_64"),
]


def header_folders(target: Target) -> list[Path]:
    """Python's and NumPy's headers, which differ by platform."""
    home, python = HOME / target.zig, f"python={sysconfig.get_python_version()}"
    if not (home / "site").exists():
        conda = ["micromamba", "create", "-qy", "-c", "conda-forge", "--no-deps", python]
        subprocess.run([*conda, "-p", home.resolve(), "--platform", target.conda], check=True)
        pip = [sys.executable, "-m", "pip", "install", "-q", "--only-binary=:all:", "--no-compile"]
        subprocess.run([*pip, "numpy", "-t", home / "site", "--platform", target.wheel], check=True)
    return [next(home.glob("include/**/Python.h")).parent, home / "site/numpy/_core/include"]


def compilations() -> Iterator[list[str]]:
    """The compiler's arguments, for each file and target."""
    setup = runpy.run_path("setup.py")
    flags, modules = setup["GNU_FLAGS"], setup["translated_modules"]()
    for target in TARGETS:
        x86_64 = target.zig.startswith("x86_64")
        common = ["-target", target.zig, *flags.always, "-O0", "-g0", "-fno-sanitize=all", "-Isrc"]
        common += [f"-Werror={name}" for name in ERRORS]
        common += [f"-I{folder}" for folder in header_folders(target)]
        # zig takes its instruction sets from -mcpu alone.
        baseline, vector = ("x86_64_v2", "x86_64_v3") if x86_64 else ("apple_m1", "apple_m1")
        for source in sorted({source for module in modules for source in module.sources}):
            if Path(source).is_relative_to("src"):
                yield [*common, f"-mcpu={baseline}", "-DFC_ISA=0", source]
                yield [*common, f"-mcpu={vector}", "-DFC_ISA=1", source]
            elif not x86_64:  # Modules are the same on both kinds of Mac.
                yield [*common, f"-mcpu={baseline}", *flags.prelude, source]


def compiles(arguments: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "ziglang", "cc", "-c", "-o", f"{folder}/out.o", *arguments]
        environment = os.environ | {"ZIG_LOCAL_CACHE_DIR": folder}
        done = subprocess.run(command, capture_output=True, text=True, env=environment)
    if done.returncode:
        print(f"{arguments[-1]} for {arguments[1]}:\n{done.stderr}", file=sys.stderr)
    return not done.returncode


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(compiles, compilations()))
    print(f"{sum(results)} of {len(results)} files compile for macOS")
    sys.exit(not (results and all(results)))
