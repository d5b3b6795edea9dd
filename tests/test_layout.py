"""The rules of docs/design.md on who may import what."""

import importlib
import re
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest

from tests.support import FAMILIES, ROOT

SOURCE = ROOT / "src"
pytestmark = pytest.mark.skipif(not (ROOT / "setup.py").exists(), reason="needs the source tree")

IMPORT = re.compile(
    r"^[ \t]*(?:from (fastcore[\w.]*) c?import (\([^)]*\)|.*)|c?import (fastcore[\w.]*))", re.M
)
INCLUDE = re.compile(r'"(fastcore/[\w/]+)\.[ch]"')
FILES = [
    path
    for path in SOURCE.glob("fastcore/**/*")
    if path.suffix in (".py", ".pyx", ".pxd", ".pyi", ".c", ".h")
]


def name_of(path):
    return ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")


def modules(suffixes=(".py", ".pyx", ".pxd")):
    """Each module's source. Files of one stem count together."""
    found = defaultdict(str)
    for path in FILES:
        if path.suffix in suffixes:
            found[name_of(path)] += path.read_text("utf-8")
    return dict(found)


def imported_names(source):
    """Dotted names, of modules or of things in them. Imports inside functions count."""
    for package, names, whole in IMPORT.findall(source):
        if whole:
            yield whole
        for name in re.sub(r"#.*|[()]| as \w+", "", names).replace(",", " ").split():
            yield f"{package}.{name}"


def import_graph():
    sources = modules()
    return {
        module: {
            name if name in sources else name.rpartition(".")[0] for name in imported_names(source)
        }
        - {module}
        for module, source in sources.items()
    }


def test_no_module_imports_itself_through_others():
    order = list(TopologicalSorter(import_graph()).static_order())  # A circle raises CycleError.
    assert order.index("fastcore.runtime.checks") < order.index("fastcore.cli.main")


def test_no_folder_imports_itself_through_others():
    """A module at a family's top level counts as a folder. C's includes count as imports."""
    folders = {
        name_of(path): name_of(path if len(path.relative_to(SOURCE).parts) <= 3 else path.parent)
        for path in FILES
    }
    imports, graph = import_graph(), defaultdict(set)
    for module, source in modules((".py", ".pyx", ".pxd", ".c", ".h")).items():
        included = {header.replace("/", ".") for header in INCLUDE.findall(source)}
        used = {folders[name] for name in (imports.get(module, set()) | included) & set(folders)}
        graph[folders[module]] |= used - {folders[module]}
    order = list(TopologicalSorter(graph).static_order())  # A circle raises CycleError.
    assert order.index("fastcore.runtime._native") < order.index("fastcore.life.pattern")


def test_every_folder_fits_on_a_screen():
    folders = defaultdict(list)
    for path in FILES:
        if path.stem != "__init__":
            folders[name_of(path.parent)].append(path.stem)
    assert "fastcore.runtime" in folders
    sizes = {folder: (len(set(stems)), len(stems)) for folder, stems in folders.items()}
    assert {folder: size for folder, size in sizes.items() if size[0] > 12 or size[1] > 30} == {}


def test_only_the_runtime_opens_a_parallel_region():
    """setup.py builds no other module with OpenMP, so a region there would run on one thread."""
    sources = modules((".pyx", ".pxd", ".c", ".h"))
    parallel = re.compile(r"cython\.parallel|pragma omp|omp\.h")
    assert {name for name, source in sources.items() if parallel.search(source)} == {
        "fastcore.runtime._system.region",
        "fastcore.runtime._system.threads",
    }


def test_a_family_imports_only_itself_and_the_runtime():
    for module, imported in import_graph().items():
        if (family := module.split(".")[1]) in (*FAMILIES, "runtime"):
            assert {name.split(".")[1] for name in imported} <= {family, "runtime"}, module


def test_the_command_uses_public_names_only():
    public = {
        f"fastcore.{family}{suffix}"
        for family in FAMILIES
        for module in [importlib.import_module(f"fastcore.{family}")]
        for suffix in ("", *(f".{name}" for name in module.__all__))
    }
    for module, source in modules().items():
        if module.startswith("fastcore.cli"):
            for name in imported_names(source):
                shared = name.split(".")[1] in ("cli", "runtime") and "._" not in name
                assert shared or name in public, f"{module} imports {name}"
            assert not re.findall(r"(?<!\bself)(?<!\bos)\._(?!_|replace|asdict)\w+", source), module


def test_no_stub_is_empty():
    stubs = list(SOURCE.rglob("*.pyi"))
    assert stubs
    assert [stub for stub in stubs if not re.search(r"\b(def|class) |\w: ", stub.read_text())] == []
