import ast
import inspect
import pickle
import pickletools
from pathlib import Path

from fastcore import words
from fastcore.words import Dictionary, Grid, fill


def test_an_editor_shows_the_same_help_as_python():
    stub = ast.parse(Path(words.__file__).with_name("dictionary.pyi").read_text("utf-8"))
    [described] = [node for node in stub.body if isinstance(node, ast.ClassDef)]
    in_stub = {node.name: ast.get_docstring(node) for node in described.body[1:]}
    for name in vars(Dictionary):
        if not name.startswith("_"):
            assert in_stub[name]
            assert in_stub[name] == inspect.getdoc(getattr(Dictionary, name))
    signature = "Dictionary(words, *, fold=None)"
    assert inspect.getdoc(Dictionary) == f"{signature}\n\n{ast.get_docstring(described)}"


def test_methods_show_their_signatures():
    assert str(inspect.signature(Dictionary.match)) == "(self, pattern, *, require='', min_score=0)"


def test_pickles_name_only_the_package():
    cats, events = Dictionary(["cat"]), []
    result = fill(Grid(["c.."]), cats, observer=events.append)
    stored = pickle.dumps((cats, result, events), protocol=2)
    names = {name for code, name, _ in pickletools.genops(stored) if code.name == "GLOBAL"}
    assert {name for name in names if "fastcore" in name} == {
        f"fastcore.words {name}"
        for name in ("Dictionary", "FillEvent", "FillResult", "FillStats", "Grid", "Slot")
    }


def test_is_compiled(tmp_path):
    Dictionary(["cat"]).save(tmp_path / "compiled")
    (tmp_path / "list").write_text("cat\n")
    names = ["compiled", "list", "missing"]
    assert [Dictionary.is_compiled(tmp_path / name) for name in names] == [True, False, False]
