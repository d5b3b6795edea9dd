"""The rules of docs/design.md on who may import what."""

import importlib
import re
from graphlib import TopologicalSorter

import pytest

from tests.support import FAMILIES, ROOT

SOURCE = ROOT / "src"
pytestmark = pytest.mark.skipif(not (ROOT / "setup.py").exists(), reason="needs the source tree")

IMPORT = re.compile(
    r"^[ \t]*(?:from (fastcore[\w.]*) c?import (\([^)]*\)|.*)|c?import (fastcore[\w.]*))", re.M
)


def modules():
    """Each module's source. A `.pxd` counts with its `.pyx`."""
    found = {}
    for path in SOURCE.glob("fastcore/**/*"):
        if path.suffix in (".py", ".pyx", ".pxd"):
            name = ".".join(path.relative_to(SOURCE).with_suffix("").parts)
            name = name.removesuffix(".__init__")
            found[name] = found.get(name, "") + path.read_text("utf-8")
    return found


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
