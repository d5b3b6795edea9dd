"""Estimates the cycles that each innermost loop of a C kernel takes on x86-64, with llvm-mca.

Run it from the project's root, on any machine. See docs/internals/vectors.md.
"""

import argparse
import re
import runpy
import subprocess
from collections.abc import Iterator

PROCESSORS = ("skylake", "znver3")
COMPILERS = {"gcc": ["x86_64-linux-gnu-gcc"], "clang": ["clang", "--target=x86_64-linux-gnu"]}
TURNS = 100
# Signs of a weak loop, as patterns that an instruction matches.
SIGNS = {
    "stack": r"\(%rsp|-\d+\(%rbp\)",
    "lanes": r"\tv?p(insr|extr)",
    "gathers": "gather",
    "256-bit": "%ymm",
}


def assembly(source: str, isa: int, compiler: str) -> str:
    gnu = runpy.run_path("setup.py")["GNU_FLAGS"]
    flags = [*gnu.always, *gnu.x86_64, *(gnu.avx2 if isa else []), f"-DFC_ISA={isa}", "-Isrc"]
    return subprocess.check_output([*COMPILERS[compiler], *flags, "-S", "-o-", source], text=True)


def loops(text: str) -> Iterator[tuple[str, list[str]]]:
    """The function and instructions of each loop that has no jump but the one that closes it."""
    function = ""
    run: list[str] = []
    labels: dict[str, int] = {}
    for line in re.sub(r"[ \t]*#.*", "", text).splitlines():
        if label := re.fullmatch(r"(\S+):", line):
            labels[label[1]] = len(run)
            function = function if line.startswith(".") else label[1]
        elif re.match(r"\t[a-z]", line):
            run.append(line)
            if re.match(r"\t(j|ret|call)", line):
                if line.startswith("\tj") and line.split()[-1] in labels:
                    yield function, run[labels[line.split()[-1]] :]
                run, labels = [], {}


def cycles(found: list[list[str]], processor: str) -> list[float]:
    """For one turn of each loop."""
    regions = ["\n".join(["# LLVM-MCA-BEGIN", *loop, "# LLVM-MCA-END\n"]) for loop in found]
    command = ["llvm-mca", "-mtriple=x86_64", f"-mcpu={processor}", f"-iterations={TURNS}"]
    report = subprocess.check_output(command, input="".join(regions), text=True) if found else ""
    return [int(total) / TURNS for total in re.findall(r"Total Cycles: +(\d+)", report)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a C file under src/")
    parser.add_argument("function", nargs="?", default="", help="part of a function's name")
    parser.add_argument("--baseline", action="store_true", help="in place of AVX2")
    parser.add_argument("--compiler", choices=COMPILERS, default="gcc")
    parser.add_argument("--show", action="store_true", help="print each loop too")
    arguments = parser.parse_args()
    text = assembly(arguments.source, 0 if arguments.baseline else 1, arguments.compiler)
    found = [(function, loop) for function, loop in loops(text) if arguments.function in function]
    estimates = [cycles([loop for _, loop in found], name) for name in PROCESSORS]
    print(f"{'function':32}instructions", *(f"{name:>8}" for name in (*SIGNS, *PROCESSORS)))
    for (function, loop), *times in zip(found, *estimates, strict=True):
        signs = (sum(bool(re.search(sign, line)) for line in loop) for sign in SIGNS.values())
        print(f"{function:32}{len(loop):12}", *(f"{figure:8.4g}" for figure in (*signs, *times)))
        if arguments.show:
            print(*loop, sep="\n")


if __name__ == "__main__":
    main()
