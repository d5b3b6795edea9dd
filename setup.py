"""Builds every `.pyx` under `src/fastcore` into an extension module.

A module takes in the C file of its own stem, and any others that it names in a line
`# distutils: sources = ...`. Each is compiled once for each instruction set: see
`runtime/_simd/dispatch.h`. C files get the most optimisation, and so does a module that has the
line `# fastcore: hot loops`.

FASTCORE_OPENMP=0 builds without OpenMP. FASTCORE_CHECKED=1 makes a debugging build, with Cython's
bounds checks on.
"""

import copy
import gc
import os
import re
import sys
import sysconfig
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError

SOURCE = Path("src")
CHECKED = os.environ.get("FASTCORE_CHECKED") == "1"
# Cython's memoryview support is compiled once, into this module, and not into each extension.
SHARED_UTILITY = "fastcore.runtime._native.cyutility"
THREADED = "fastcore.runtime._system."  # Only the modules here are built with OpenMP.
HOT = "\n# fastcore: hot loops\n"
PRELUDE = "fastcore/runtime/_native/gil.h"

gc.set_threshold(100_000)  # Otherwise Cython spends a third of its time collecting garbage.

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "freethreading_compatible": True,
}


class Flags(NamedTuple):
    always: list[str]
    modules: list[str]  # For what Cython writes, unless its source has the line `HOT`.
    x86_64: list[str]
    avx2: list[str]
    openmp: list[str]
    prelude: list[str]


GNU_FLAGS = Flags(
    # Without contraction into fused multiply-adds, every instruction set rounds alike.
    always=["-O3", "-fno-math-errno", "-ffp-contract=off", "-fvisibility=hidden"],
    modules=["-O2", "-ftree-vectorize"],  # Most of their C is Cython's own.
    x86_64=["-msse4.2", "-mpopcnt"],  # x86-64-v2, in words that older compilers know too.
    avx2=["-mavx2", "-mbmi", "-mbmi2", "-mfma"],
    openmp=["-fopenmp"],
    prelude=["-include", PRELUDE],
)
MSVC_FLAGS = Flags(
    always=["/O2", "/fp:precise", "/std:c11"],
    modules=[],
    x86_64=["/arch:SSE4.2"],
    avx2=["/arch:AVX2"],
    openmp=["/openmp"],
    prelude=[f"/FI{PRELUDE}"],
)

OPENMP_PROBE = """
#include "fastcore/runtime/_system/threads.h"
int probe(void) {
    survive_fork();
    return omp_get_max_threads();
}
"""


def on_x86_64(flags: list[str]) -> list[str]:
    if "universal" in sysconfig.get_platform():  # On macOS, one run serves both architectures.
        return [word for flag in flags for word in ("-Xarch_x86_64", flag)]
    return flags if sysconfig.get_platform().endswith(("x86_64", "amd64")) else []


def isa_flags(flags: Flags) -> list[list[str]]:
    """What each instruction set adds, by its index in `dispatch.h`. NEON needs no flag."""
    has_vectors = re.search("(x86_64|amd64|aarch64|arm64|universal2)$", sysconfig.get_platform())
    return [[], on_x86_64(flags.avx2)] if has_vectors else [[]]


@cache
def last_change(path: Path) -> float:
    """When a C file, or any header of ours that it includes, was last changed."""
    headers = re.findall(rb'^#include "(fastcore/.+)"', path.read_bytes(), re.MULTILINE)
    return max([path.stat().st_mtime, *(last_change(SOURCE / name.decode()) for name in headers)])


def is_hot(extension: Extension) -> bool:
    source = SOURCE.joinpath(*extension.name.split(".")).with_suffix(".pyx")
    return source.exists() and HOT in source.read_text("utf-8")


class BuildKernels(build_ext):
    """Finds the compiler's flags, and compiles only the C files that have changed."""

    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()
        if self.inplace:  # An editable install would otherwise compile into a folder that it drops.
            self.build_lib, self.build_temp = "build/inplace", "build/objects"

    def build_extensions(self) -> None:
        msvc = self.compiler.compiler_type == "msvc"
        self.flags = flags = MSVC_FLAGS if msvc else GNU_FLAGS

        openmp_link = [] if msvc else flags.openmp
        wanted = os.environ.get("FASTCORE_OPENMP") != "0"
        self.openmp = wanted and self.can_build(OPENMP_PROBE, flags.openmp, openmp_link)
        if not self.openmp:
            print("Building without OpenMP: every kernel will run on one thread.", file=sys.stderr)

        debug = [] if msvc else ["-O1", "-g1"] if CHECKED else ["-g0"]
        for extension in self.extensions:
            extension.extra_compile_args = flags.always + on_x86_64(flags.x86_64) + debug
            extension.extra_link_args = openmp_link if self.uses_openmp(extension) else []
        super().build_extensions()

    def uses_openmp(self, extension: Extension) -> bool:
        return self.openmp and extension.name.startswith(THREADED)

    def build_extension(self, extension: Extension) -> None:
        objects = []
        for source in map(Path, extension.sources):
            if source.is_relative_to(SOURCE):
                for isa, flags in enumerate(isa_flags(self.flags)):
                    flags = [f"-DFC_ISA={isa}", *flags]
                    objects.append(self.compiled(extension, source, f"isa{isa}", flags))
            elif self.uses_openmp(extension):
                flags = self.flags.openmp + self.flags.prelude
                objects.append(self.compiled(extension, source, "openmp", flags))
            else:
                lighter = [] if CHECKED or is_hot(extension) else self.flags.modules
                flags = lighter + self.flags.prelude
                objects.append(self.compiled(extension, source, "module", flags))
        linked = copy.copy(extension)
        linked.sources, linked.depends, linked.extra_objects = [], objects, objects
        super().build_extension(linked)

    def compiled(self, extension: Extension, source: Path, kind: str, flags: list[str]) -> str:
        """The path of an object file that is up to date."""
        folder = os.fspath(Path(self.build_temp, sysconfig.get_python_version(), kind))
        [built] = self.compiler.object_filenames([os.fspath(source)], output_dir=folder)
        changed = max(map(last_change, [source, SOURCE / PRELUDE, Path("setup.py")]))
        if self.force or not Path(built).exists() or Path(built).stat().st_mtime < changed:
            self.compiler.compile(
                [os.fspath(source)],
                output_dir=folder,
                macros=extension.define_macros,
                include_dirs=extension.include_dirs,
                extra_postargs=extension.extra_compile_args + flags,
            )
        return built

    def can_build(self, program: str, compile_flags: list[str], link_flags: list[str]) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "probe.c")
            source.write_text(program)
            try:
                objects = self.compiler.compile(
                    [str(source)], folder, include_dirs=[str(SOURCE)], extra_postargs=compile_flags
                )
                self.compiler.link_shared_lib(objects, "probe", folder, extra_postargs=link_flags)
            except CCompilerError:
                return False
        return True


def extension(name: str, sources: list[Path]) -> Extension:
    return Extension(
        name,
        [path.as_posix() for path in sources],
        include_dirs=[SOURCE.as_posix(), numpy.get_include()],
        define_macros=[("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION")],
    )


def translated_modules() -> list[Extension]:
    modules = [
        extension(".".join(path.relative_to(SOURCE).with_suffix("").parts), [path])
        for path in sorted(SOURCE.rglob("*.pyx"))
    ]
    modules = cythonize(
        [*modules, extension(SHARED_UTILITY, [])],
        build_dir="build/cython-checked" if CHECKED else "build/cython",
        include_path=[SOURCE.as_posix()],
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED_UTILITY,
        nthreads=os.cpu_count(),
        quiet=True,
    )
    # These join afterwards, or Cython would copy them over its own output of the same name.
    for module in modules:
        if (kernels := SOURCE.joinpath(*module.name.split(".")).with_suffix(".c")).exists():
            module.sources.append(kernels.as_posix())
    return modules


if __name__ == "__main__":  # The processes that translate may import this file.
    setup(cmdclass={"build_ext": BuildKernels}, ext_modules=translated_modules())
