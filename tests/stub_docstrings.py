"""Copies the docstrings of the compiled public classes and functions into their stubs.

An editor reads the stubs, while `help()` and the manual read the modules. Write a docstring in the
`.pyx` and a signature in the `.pyi`, build, and run this. A test checks that it has been run.
"""

import ast
import importlib
import inspect
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import fastcore

Definition = ast.ClassDef | ast.FunctionDef


def public_stubs() -> dict[Path, ModuleType]:
    """The stubs at each package's top level, and those of their classes' bases."""
    names = set()
    for folder in fastcore.__path__:
        for stub in Path(folder).glob("*/*.pyi"):
            module = importlib.import_module(f"fastcore.{stub.parent.name}.{stub.stem}")
            names.add(module.__name__)
            for _, kind in inspect.getmembers(module, inspect.isclass):
                if kind.__module__ == module.__name__:
                    names.update(base.__module__ for base in kind.__mro__)
    modules = [importlib.import_module(name) for name in sorted(names - {"builtins"})]
    return {stub: module for module in modules if (stub := _stub_of(module)).exists()}


def with_docstrings(text: str, module: ModuleType) -> str:
    """The text of a stub, with the module's docstrings in place of its own."""
    lines = text.splitlines(keepends=True)
    for node, value in reversed(list(_public_definitions(ast.parse(text), module))):
        wanted, first = inspect.getdoc(value), node.body[0]
        if not wanted:
            raise ValueError(f"{module.__name__}: {node.name} has no docstring")
        if ast.get_docstring(node) == wanted:
            continue
        escaped = wanted.replace("\\", "\\\\") + "\n" * ("\n" in wanted)
        docstring = textwrap.indent(f'"""{escaped}"""\n', " " * (node.col_offset + 4))
        if isinstance(first, ast.Expr):  # An old docstring, or the "..." after a signature.
            before = lines[first.lineno - 1][: first.col_offset].rstrip()
            lines[first.lineno - 1 : first.end_lineno] = [before + "\n" * bool(before) + docstring]
        else:
            lines.insert(node.lineno, docstring)
    return "".join(lines)


def _stub_of(module: ModuleType) -> Path:
    return Path(inspect.getfile(module)).with_name(module.__name__.rpartition(".")[2] + ".pyi")


def _public_definitions(
    node: ast.Module | Definition, owner: object
) -> Iterator[tuple[Definition, object]]:
    for child in node.body:
        if isinstance(child, Definition) and not child.name.startswith("_"):
            if any(ast.unparse(mark).endswith(".setter") for mark in child.decorator_list):
                continue
            value = getattr(owner, child.name)
            yield child, value
            yield from _public_definitions(child, value)


if __name__ == "__main__":
    for path, compiled in public_stubs().items():
        path.write_text(with_docstrings(path.read_text("utf-8"), compiled), "utf-8")
