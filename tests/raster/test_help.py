"""An editor reads the stubs and `help()` reads the modules, so the two must agree."""

import ast
import inspect
from pathlib import Path

import pytest

from fastcore.raster import Canvas, Sprite, batch, canvas, sprite


def public_definitions(node, owner):
    for child in node.body:
        if isinstance(child, ast.ClassDef | ast.FunctionDef) and not child.name.startswith("_"):
            if any(ast.unparse(mark).endswith(".setter") for mark in child.decorator_list):
                continue
            value = getattr(owner, child.name)
            yield child, value
            yield from public_definitions(child, value)


@pytest.mark.parametrize("module", [batch, canvas, sprite], ids=lambda module: module.__name__)
def test_stubs_carry_the_docstrings(module):
    stub = Path(module.__file__).with_name(module.__name__.rpartition(".")[2] + ".pyi")
    definitions = list(public_definitions(ast.parse(stub.read_text("utf-8")), module))
    assert definitions
    for node, value in definitions:
        assert ast.get_docstring(node), node.name
        assert ast.get_docstring(node) == inspect.getdoc(value), node.name


def test_classes_show_their_signatures():
    assert str(inspect.signature(Canvas)) == "(width, height, *, color=(0, 0, 0, 255))"
    assert str(inspect.signature(Sprite)) == "(pixels)"
