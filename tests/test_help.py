"""What `help()`, an editor and the API reference show."""

import dataclasses
import importlib
import inspect
import re

import pytest

from fastcore.raster import Batch, Canvas, Sprite
from fastcore.words import Dictionary, Grid
from tests.stub_docstrings import public_stubs, with_docstrings
from tests.support import FAMILIES

PACKAGES = [importlib.import_module(f"fastcore.{name}") for name in (*FAMILIES, "runtime")]
PUBLIC = {
    f"{package.__name__}.{name}": getattr(package, name)
    for package in PACKAGES
    for name in package.__all__
    if callable(getattr(package, name))
}
STUBS = {module.__name__: (stub, module) for stub, module in public_stubs().items()}


def public(names):
    return [name for name in names if not name.startswith("_")]


def fields_of(value):
    if dataclasses.is_dataclass(value):
        return public(field.name for field in dataclasses.fields(value))
    return [name for name in public(inspect.get_annotations(value)) if not name.isupper()]


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_name_is_documented(name):
    value = PUBLIC[name]
    assert value.__doc__
    if inspect.isclass(value):
        assert not value.__doc__.startswith(f"{value.__name__}("), "Python made this one up"
        section = inspect.getdoc(value).partition("\nAttributes:\n")[2].partition("\n\n")[0]
        fields = fields_of(value)
        assert re.findall(r"^    (\w+): ", section, re.MULTILINE) == fields
        members = [member for member in public(vars(value)) if member not in fields]
        assert [member for member in members if not getattr(value, member).__doc__] == []


@pytest.mark.parametrize("name", STUBS)
def test_stubs_carry_the_docstrings(name):
    """An editor reads the stubs and `help()` reads the modules, so the two must agree."""
    stub, module = STUBS[name]
    text = stub.read_text("utf-8")
    assert '"""' in text
    assert text == with_docstrings(text, module), "run python tests/stub_docstrings.py"


def test_the_docstrings_of_inherited_verbs_are_generated():
    stub, module = STUBS[Batch.__base__.__module__]
    text = stub.read_text("utf-8")
    bare = re.sub(r'(?s)\n {4}""".*?"""', "", re.sub(r'(?s)\n {8}""".*?"""', " ...", text))
    assert '"""' not in bare
    assert with_docstrings(bare, module) == text
    assert with_docstrings(text.replace("Queue", "Stale"), module) == text


@pytest.mark.parametrize(
    ("value", "signature"),
    [
        (Canvas, "(width, height, *, color=(0, 0, 0, 255), supersample=1)"),
        (
            Batch.circles,
            "(self, x, y, radius, color, *, outline=0, blend='over', clip=None, smooth=True)",
        ),
        (Sprite, "(pixels)"),
        (Dictionary, "(words, *, fold=None, language=None)"),
        (Dictionary.match, "(self, pattern, *, require='', min_score=0)"),
    ],
)
def test_compiled_code_shows_its_signature(value, signature):
    assert str(inspect.signature(value)) == signature


def test_a_grid_shows_only_its_public_parameters():
    assert list(inspect.signature(Grid).parameters) == fields_of(Grid)
