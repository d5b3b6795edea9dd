"""Checks every C kernel on every instruction set. See docs/internals/vectors.md."""

import argparse
import os
import platform
import re
import runpy
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path("tests/checkasm")
SIMD = Path("src/fastcore/runtime/_simd")
OPERATIONS = HERE / "operations.c"
SANITIZE = ["-O1", "-g1", "-fsanitize=address,undefined,float-cast-overflow"]


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", default="", help="part of a table's name[.entry]")
    parser.add_argument("--time", action="store_true", help="also time each entry")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=300, help="for each entry")
    build = parser.add_mutually_exclusive_group()
    build.add_argument("--foreign", action="store_true", help="the other architecture, under qemu")
    build.add_argument("--sanitize", action="store_true", help="with ASan and UBSan")
    arguments = parser.parse_args()
    if arguments.cases < 1:
        parser.error("--cases must be at least 1")
    return arguments


def find_tables():
    """The C file that defines each table of kernels, by the table's name."""
    return {
        name: path
        for path in [*sorted(Path("src").rglob("*.c")), OPERATIONS]
        for name in re.findall(r"FC_PER_ISA\((\w+)\)\s*=", path.read_text())
    }


def unchecked_operations():
    """The vector layer's operations that operations.h and operations.c do not use."""

    def defined(header):
        text = (SIMD / header).read_text()
        return set(re.findall(r"^(?:FC_INLINE \w+|#define) ([a-z]\w+)\(", text, re.MULTILINE))

    # What only one instruction set defines is a helper of its own.
    public = set().union(*map(defined, ("simd.h", "shorts.h", "tables.h", "wide.h")))
    for neon in SIMD.glob("isas/*neon.h"):
        public |= defined(f"isas/{neon.name}") & defined(
            f"isas/{neon.name}".replace("neon", "avx2")
        )
    text = OPERATIONS.read_text() + OPERATIONS.with_suffix(".h").read_text()
    used = set(re.findall(r"(\w+)[(,]", text))
    return sorted(public - used - {"wide_of"})


def build(tables, compiler, arch, extra_flags):
    """Compiles what has changed, with the package's own flags, and gives the program's path."""
    setup = runpy.run_path("setup.py")
    gnu = setup["GNU_FLAGS"]
    common = [*gnu.always, *(gnu.x86_64 if arch == "x86_64" else []), *extra_flags]
    isas = {"x86_64": [[], gnu.avx2], "aarch64": [[], []]}.get(arch, [[]])
    folder = Path("build/checkasm", re.sub(r"\W", "_", "".join(compiler + extra_flags)))
    folder.mkdir(parents=True, exist_ok=True)

    def compiled(source, isa):
        target = folder / f"{'-'.join(source.with_suffix('').parts)}-{isa}.o"
        inputs = [source, Path("setup.py"), HERE / "run.py"]
        inputs += HERE.rglob("*.h") if source.is_relative_to(HERE) else []
        if not target.exists() or target.stat().st_mtime < max(map(setup["last_change"], inputs)):
            flags = [*common, f"-DFC_ISA={isa}", *isas[isa], "-Isrc", f"-I{HERE}"]
            subprocess.run([*compiler, *flags, "-c", source, "-o", target], check=True)
        return target

    jobs = [(source, isa) for source in set(tables.values()) for isa in range(len(isas))]
    checks = [HERE / "tables" / f"{name}.c" for name in tables]
    jobs += [(path, 0) for path in [HERE / "main.c", HERE / "case.c", *checks] if path.exists()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(lambda job: compiled(*job), jobs))
    program = folder / "checkasm"
    subprocess.run([*compiler, *extra_flags, *objects, "-lm", "-o", program], check=True)
    return program


def main():
    arguments = parse_arguments()
    os.chdir(Path(__file__).resolve().parents[2])
    if missing := unchecked_operations():
        sys.exit(f"FAILED: {HERE}/operations.h has no check of {', '.join(missing)}")
    part, dot, entry = arguments.name.partition(".")
    tables = {name: path for name, path in find_tables().items() if part in name}
    if not tables:
        sys.exit(f"No table has {part!r} in its name. There are: {', '.join(find_tables())}")

    arch = {"arm64": "aarch64"}.get(platform.machine(), platform.machine())
    compiler, flags, launcher = shlex.split(os.environ.get("CC", "cc")), [], []
    if arguments.foreign:
        arch = "x86_64" if arch == "aarch64" else "aarch64"
        compiler = [f"{arch}-linux-gnu-gcc"]
        launcher = [f"qemu-{arch}", "-L", f"/usr/{arch}-linux-gnu", "-cpu", "max"]
    if arguments.sanitize:
        flags = [*SANITIZE, "-fno-sanitize-recover=all"]
        # Wide address randomisation can put a library where AddressSanitizer needs its shadow.
        launcher = ["setarch", "-R"] if sys.platform == "linux" else []

    try:
        program = build(tables, compiler, arch, flags)
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        sys.exit(f"FAILED to build: {error}")
    settings = map(str, [arguments.seed, arguments.cases, int(arguments.time)])
    return subprocess.run([*launcher, program, *settings, dot + entry, *tables]).returncode


if __name__ == "__main__":
    sys.exit(main())
