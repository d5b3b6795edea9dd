"""Builds every `.pyx` under `src/fastcore` into an extension module.

A module names its C files in a `# distutils: sources = ...` line. Each is compiled twice, for the
baseline and for the architecture's vector instructions: see `runtime/isa.h`.

FASTCORE_OPENMP=0 builds without OpenMP. FASTCORE_CHECKED=1 makes a debugging build, with Cython's
bounds checks on.
"""

import copy
import os
import sys
import sysconfig
import tempfile
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError

SOURCE = Path("src")
CHECKED = os.environ.get("FASTCORE_CHECKED") == "1"
# Cython's memoryview support is compiled once, into this module, and not into each extension.
SHARED_UTILITY = "fastcore.runtime._cyutility"
PRELUDE = "fastcore/runtime/gil.h"

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "freethreading_compatible": True,
}

# Without contraction into fused multiply-adds, every instruction set rounds alike.
GNU_FLAGS = {
    "always": ["-O3", "-fno-math-errno", "-ffp-contract=off", "-fvisibility=hidden"],
    "avx2": ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"],
    "openmp": ["-fopenmp"],
    "prelude": ["-include", PRELUDE],
}
MSVC_FLAGS = {
    "always": ["/O2", "/fp:precise", "/std:c11"],
    "avx2": ["/arch:AVX2"],
    "openmp": ["/openmp"],
    "prelude": [f"/FI{PRELUDE}"],
}

OPENMP_PROBE = """
#include "fastcore/runtime/openmp.h"
int probe(void) {
    survive_fork();
    return omp_get_max_threads();
}
"""


def vector_flags(avx2: list[str]) -> list[str]:
    """What the vector build adds. NEON is part of aarch64, and needs no flag."""
    if "universal" in sysconfig.get_platform():  # On macOS, one run serves both architectures.
        return [word for flag in avx2 for word in ("-Xarch_x86_64", flag)]
    return avx2 if sysconfig.get_platform().endswith(("x86_64", "amd64")) else []


class BuildKernels(build_ext):
    """Finds the compiler's flags, and compiles the C kernels once per instruction set."""

    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()
        if self.inplace:  # An editable install would otherwise compile into a folder that it drops.
            self.build_lib = "build/inplace"

    def build_extensions(self) -> None:
        msvc = self.compiler.compiler_type == "msvc"
        flags = MSVC_FLAGS if msvc else GNU_FLAGS
        self.vector_flags = vector_flags(flags["avx2"])
        self.prelude_flags = flags["prelude"]

        openmp, openmp_link = flags["openmp"], [] if msvc else flags["openmp"]
        wanted = os.environ.get("FASTCORE_OPENMP") != "0"
        if not (wanted and self.can_build(OPENMP_PROBE, openmp, openmp_link)):
            print("Building without OpenMP: every kernel will run on one thread.", file=sys.stderr)
            openmp = openmp_link = []

        debug = [] if msvc else ["-O1", "-g1"] if CHECKED else ["-g0"]
        for extension in self.extensions:
            extension.extra_compile_args = flags["always"] + debug + openmp
            extension.extra_link_args = openmp_link
        super().build_extensions()

    def build_extension(self, extension: Extension) -> None:
        kernels = [path for path in extension.sources if Path(path).is_relative_to(SOURCE)]
        module = copy.copy(extension)
        module.sources = [path for path in extension.sources if path not in kernels]
        module.depends = extension.depends + kernels
        built = Path(self.get_ext_fullpath(extension.name))
        newest = max(Path(path).stat().st_mtime for path in module.sources + module.depends)
        if not self.force and built.exists() and built.stat().st_mtime >= newest:
            return
        module.extra_objects = [
            compiled
            for vector in (False, True)
            for compiled in self.compiler.compile(
                kernels,
                output_dir=f"{self.build_temp}/{extension.name}/vector{vector:d}",
                macros=[("FC_VECTOR", f"{vector:d}")],
                include_dirs=extension.include_dirs,
                extra_postargs=extension.extra_compile_args + (self.vector_flags if vector else []),
            )
        ]
        module.extra_compile_args = extension.extra_compile_args + self.prelude_flags
        super().build_extension(module)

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
    family = SOURCE.joinpath(*name.split(".")[:2])
    headers = {*family.rglob("*.h"), *SOURCE.glob("fastcore/runtime/*.h")}
    return Extension(
        name,
        [path.as_posix() for path in sources],
        include_dirs=[SOURCE.as_posix(), numpy.get_include()],
        define_macros=[("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION")],
        depends=sorted(path.as_posix() for path in headers),
    )


modules = [
    extension(".".join(path.relative_to(SOURCE).with_suffix("").parts), [path])
    for path in sorted(SOURCE.rglob("*.pyx"))
]
setup(
    cmdclass={"build_ext": BuildKernels},
    ext_modules=cythonize(
        [*modules, extension(SHARED_UTILITY, [])],
        build_dir="build/cython-checked" if CHECKED else "build/cython",
        include_path=[SOURCE.as_posix()],
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED_UTILITY,
    ),
)
