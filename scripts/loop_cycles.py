"""Estimates the cycles that each innermost loop of a C kernel takes on x86-64, with llvm-mca.

Run it from the project's root, on any machine. See docs/internals/vectors.md.
"""

import argparse
import re
import runpy
import subprocess
from collections.abc import Iterator

PROCESSORS = ("skylake", "znver3")
TURNS = 100


def assembly(source: str, isa: int) -> str:
    gnu = runpy.run_path("setup.py")["GNU_FLAGS"]
    flags = [*gnu.always, *gnu.x86_64, *(gnu.avx2 if isa else []), f"-DFC_ISA={isa}", "-Isrc"]
    return subprocess.check_output(["x86_64-linux-gnu-gcc", *flags, "-S", "-o-", source], text=True)


def loops(text: str) -> Iterator[tuple[str, list[str]]]:
    """The function and instructions of each loop that has no jump but the one that closes it."""
    function = ""
    run: list[str] = []
    labels: dict[str, int] = {}
    for line in text.splitlines():
        if label := re.fullmatch(r"(\S+):", line):
            labels[label[1]] = len(run)
            function = function if line.startswith(".") else label[1]
        elif re.match(r"\t[a-z]", line):
            run.append(line)
            if re.match(r"\t(j|ret|call)", line):
                if line.startswith("\tj") and line.split()[-1] in labels:
                    yield function, run[labels[line.split()[-1]] :]
                run, labels = [], {}


def cycles(loop: list[str], processor: str) -> float:
    command = ["llvm-mca", "-mtriple=x86_64", f"-mcpu={processor}", f"-iterations={TURNS}"]
    report = subprocess.check_output(command, input="\n".join(loop), text=True)
    return int(re.findall(r"Total Cycles: +(\d+)", report)[0]) / TURNS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a C file under src/")
    parser.add_argument("function", nargs="?", default="", help="part of a function's name")
    parser.add_argument("--baseline", action="store_true", help="in place of AVX2")
    parser.add_argument("--show", action="store_true", help="print each loop too")
    arguments = parser.parse_args()
    print(f"{'function':32}instructions", *(f"{name:>8}" for name in PROCESSORS))
    for function, loop in loops(assembly(arguments.source, 0 if arguments.baseline else 1)):
        if arguments.function in function:
            estimates = (f"{cycles(loop, name):8.1f}" for name in PROCESSORS)
            print(f"{function:32}{len(loop):12}", *estimates)
            if arguments.show:
                print(*loop, sep="\n")


if __name__ == "__main__":
    main()
