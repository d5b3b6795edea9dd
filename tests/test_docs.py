"""Runs the examples in the docstrings and the manual."""

import doctest
import importlib
import pkgutil
import re

import pytest

import fastcore
import pyref
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


class Finder(doctest.DocTestFinder):
    def _from_module(self, module, value):
        """A class that takes its package's name, for the sake of pickles, keeps its methods."""
        home = getattr(value, "__module__", None) or ""
        exported = getattr(value, "__qualname__", "").partition(".")[0]
        owner = getattr(module, exported, None)
        is_method = owner is not value and getattr(owner, "__module__", None) == module.__name__
        return super()._from_module(module, value) or (is_method and home.startswith("fastcore"))


def docstring_examples():
    for package in (fastcore, pyref):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            module = importlib.import_module(found.name)
            yield from (test for test in Finder().find(module) if test.examples)


def page_examples():
    for page in PAGES:
        # A closing fence would otherwise be read as part of the expected output.
        text = re.sub(r"(?m)^```$", "", page.read_text("utf-8"))
        test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
        if test.examples:
            yield test


@pytest.mark.parametrize("test", [*docstring_examples(), *page_examples()], ids=lambda t: t.name)
def test_example(test, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    assert runner.run(test).failed == 0


@pytest.mark.skipif(not (ROOT / "setup.py").exists(), reason="needs the whole source tree")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
