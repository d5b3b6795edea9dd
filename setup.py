"""Builds every `.pyx` under `src/fastcore` into an extension module.

A module takes in the C file of its own stem, and any others that it names in a line
`# distutils: sources = ...`. Each is compiled once for each instruction set: see
`runtime/_simd/dispatch.h`. C files get the most optimisation, and so does a module that has the
line `# fastcore: hot loops`.

`docs/install.md` lists the environment variables that steer a build.
"""

import copy
import gc
import os
import platform
import re
import shutil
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
from setuptools.errors import CCompilerError, PlatformError

SOURCE = Path("src")
NAMED_LIBOMP = os.environ.get("FASTCORE_LIBOMP")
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
    prelude: list[str]


class OpenMP(NamedTuple):
    compile: list[str]
    link: list[str]


GNU_FLAGS = Flags(
    # Without contraction into fused multiply-adds, every instruction set rounds alike.
    always=["-O3", "-fno-math-errno", "-ffp-contract=off", "-fvisibility=hidden"],
    modules=["-O2", "-ftree-vectorize"],  # Most of their C is Cython's own.
    x86_64=["-msse4.2", "-mpopcnt"],  # x86-64-v2, in words that older compilers know too.
    avx2=["-mavx2", "-mbmi", "-mbmi2", "-mfma"],
    prelude=["-include", PRELUDE],
)
MSVC_FLAGS = Flags(
    always=["/O2", "/fp:precise", "/std:c11"],
    modules=[],
    x86_64=["/arch:SSE4.2"],
    avx2=["/arch:AVX2"],
    prelude=[f"/FI{PRELUDE}"],
)
CLANG_CL_FLAGS = GNU_FLAGS._replace(
    # On other systems, -fwrapv comes with Python's own flags.
    always=["/clang:-O3", "/clang:-fno-math-errno", "/clang:-ffp-contract=off", "/clang:-fwrapv"],
    modules=["/clang:-O2"],
    prelude=MSVC_FLAGS.prelude,
)

OPENMP_PROBE = """
#include "fastcore/runtime/_system/threads.h"
int probe(void) {
    survive_fork();
#pragma omp parallel
    start_openmp();
    return omp_get_max_threads();
}
"""


def libomp_prefixes() -> list[Path]:
    """Where LLVM's OpenMP may be. conda's and Homebrew's are those for this Python's processor."""
    if NAMED_LIBOMP:
        return [Path(NAMED_LIBOMP).resolve()]
    homebrew = "/opt/homebrew" if platform.machine() == "arm64" else "/usr/local"
    return [Path(sys.base_prefix), Path(homebrew, "opt/libomp")]


def openmp_choices(flags: Flags) -> list[OpenMP]:
    """The ways to build with OpenMP, the best first. Apple's clang and clang-cl need a libomp."""
    if flags is MSVC_FLAGS:
        return [OpenMP(["/openmp"], [])]
    own = flags is GNU_FLAGS and not NAMED_LIBOMP
    choices = [OpenMP(["-fopenmp"], ["-fopenmp"])] if own else []
    for prefix in libomp_prefixes():
        # A library is named by its path, as Visual Studio has another libomp.lib.
        if (library := prefix / "Library/lib/libomp.lib").exists():
            compiling = ["-Xclang", "-fopenmp", f"-I{prefix / 'Library/include'}"]
            choices.append(OpenMP(compiling, [str(library)]))
        elif (library := prefix / "lib/libomp.dylib").exists():
            compiling = ["-Xpreprocessor", "-fopenmp", f"-I{prefix / 'include'}"]
            # The padding leaves room for the longer path that delocate writes.
            linking = [f"-Wl,-rpath,{library.parent}", "-Wl,-headerpad_max_install_names"]
            choices.append(OpenMP(compiling, [str(library), *linking]))
    return choices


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
        self.flags = flags = self.choose_windows_compiler() if msvc else GNU_FLAGS
        self.openmp = None if os.environ.get("FASTCORE_OPENMP") == "0" else self.find_openmp()
        if not self.openmp:
            print("Building without OpenMP: every kernel will run on one thread.", file=sys.stderr)
        elif NAMED_LIBOMP and (licence := Path(NAMED_LIBOMP, "LICENSE-libomp.txt")).exists():
            # scripts/fetch_libomp.py left it there, for a wheel that will carry the library.
            folder = Path(self.build_lib, "fastcore/runtime")
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy(licence, folder)

        debug = [] if msvc else ["-O1", "-g1"] if CHECKED else ["-g0"]
        for extension in self.extensions:
            extension.extra_compile_args = flags.always + on_x86_64(flags.x86_64) + debug
            extension.extra_link_args = self.openmp.link if self.uses_openmp(extension) else []
        super().build_extensions()

    def choose_windows_compiler(self) -> Flags:
        """setuptools ignores CC on Windows, so this puts clang-cl in the place of cl.exe."""
        compiler, name = self.compiler, os.environ.get("CC", "")
        if "clang-cl" not in name:
            return MSVC_FLAGS
        if not compiler.initialized:
            compiler.initialize()
        compiler.cc = shutil.which(name)
        if not compiler.cc:
            raise PlatformError(f"CC is {name}, which is not on the PATH")
        compiler.compile_options.remove("/GL")
        # As system folders, Microsoft's come after clang's own. Its intrinsics need its headers.
        compiler.compile_options += [f"/imsvc{folder}" for folder in type(compiler).include_dirs]
        return CLANG_CL_FLAGS

    def find_openmp(self) -> OpenMP | None:
        found = next(filter(self.can_build_with, openmp_choices(self.flags)), None)
        if NAMED_LIBOMP and not found:
            raise PlatformError(f"FASTCORE_LIBOMP: cannot build with a libomp in {NAMED_LIBOMP}")
        return found

    def uses_openmp(self, extension: Extension) -> bool:
        return bool(self.openmp) and extension.name.startswith(THREADED)

    def build_extension(self, extension: Extension) -> None:
        objects = []
        for source in map(Path, extension.sources):
            if source.is_relative_to(SOURCE):
                for isa, flags in enumerate(isa_flags(self.flags)):
                    flags = [f"-DFC_ISA={isa}", *flags]
                    objects.append(self.compiled(extension, source, f"isa{isa}", flags))
            elif self.uses_openmp(extension):
                flags = self.openmp.compile + self.flags.prelude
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

    def can_build_with(self, openmp: OpenMP) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "probe.c")
            source.write_text(OPENMP_PROBE)
            try:
                objects = self.compiler.compile(
                    [str(source)], folder, include_dirs=[str(SOURCE)], extra_postargs=openmp.compile
                )
                self.compiler.link_shared_object(
                    objects, "probe", folder, extra_postargs=openmp.link
                )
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


def without_relative_links(markdown: str, repository: str | None, commit: str) -> str:
    """PyPI cannot follow a relative link. Each leads to the repository, or leaves only its text."""

    def rewritten(match: re.Match[str]) -> str:
        code, picture, text, path = match.groups()
        if code:
            return match[0]
        if repository:
            return f"{picture}[{text}]({repository}/{'raw' if picture else 'blob'}/{commit}/{path})"
        return "" if picture else text

    return re.sub(r"(?s)(`+).*?\1|(!?)\[([^][]*)\]\((?!\w+:|#)([^)]+)\)", rewritten, markdown)


def metadata() -> dict[str, object]:
    """What depends on the repository's address, which only its own workflow knows."""
    repository = os.environ.get("FASTCORE_REPOSITORY")
    commit = os.environ.get("FASTCORE_COMMIT") or "HEAD"
    readme = Path("README.md").read_text("utf-8")
    links = {
        "Source": repository,
        "Documentation": f"{repository}/blob/{commit}/docs/index.md",
        "Changelog": f"{repository}/blob/{commit}/CHANGELOG.md",
        "Issues": f"{repository}/issues",
    }
    return {
        "long_description": without_relative_links(readme, repository, commit),
        "long_description_content_type": "text/markdown",
        "project_urls": links if repository else {},
    }


if __name__ == "__main__":  # The processes that translate may import this file.
    setup(cmdclass={"build_ext": BuildKernels}, ext_modules=translated_modules(), **metadata())
