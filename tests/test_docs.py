"""Runs the examples in the docstrings and the manual."""

import doctest
import importlib
import inspect
import pkgutil
import re

import pytest

import fastcore
import pyref
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def docstring_examples():
    """Those of every module. A class's methods count where they are written."""
    tests = {}
    for package in (fastcore, pyref):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if found.name.endswith(".windows"):  # It loads nowhere else, and has no examples.
                continue
            module = importlib.import_module(found.name)
            finder = doctest.DocTestFinder()
            tests |= {test.name: test for test in finder.find(module)}
            # Doctest passes over what gives its package as its `__module__`, for pickles' sake.
            for name, value in vars(module).items():
                if written_in(value) == found.name != value.__module__:
                    path = f"{value.__module__}.{name}"
                    moved = finder.find(value, path, module=False, globs=vars(module))
                    tests |= {test.name: test for test in moved}
    return [test for test in tests.values() if test.examples]


def written_in(value):
    members = vars(value).values() if inspect.isclass(value) else [value]
    functions = filter(inspect.isfunction, members)
    return next((function.__globals__["__name__"] for function in functions), None)


def page_examples():
    for page in PAGES:
        # A closing fence would otherwise be read as part of the expected output.
        text = re.sub(r"(?m)^```$", "", page.read_text("utf-8"))
        test = doctest.DocTestParser().get_doctest(text, {}, name_of(page), str(page), 0)
        if test.examples:
            yield test


@pytest.mark.parametrize("test", [*docstring_examples(), *page_examples()], ids=lambda t: t.name)
def test_example(test, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    assert runner.run(test).failed == 0


@pytest.mark.skipif(not (ROOT / "setup.py").exists(), reason="needs the whole source tree")
@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
