"""What setup.py decides, on systems that are only imitated."""

import gc
import runpy
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.skipif(not (ROOT / "setup.py").exists(), reason="needs the source tree")


@pytest.fixture
def load(monkeypatch):
    """Runs setup.py, short of building, with these variables. Returns its names."""
    pytest.importorskip("Cython")
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(gc, "set_threshold", lambda _: None)

    def run(**variables):
        for name in ("LIBOMP", "REPOSITORY", "COMMIT"):
            monkeypatch.setenv(f"FASTCORE_{name}", str(variables.get(name, "")))
        return runpy.run_path("setup.py")

    return run


def touch(path):
    path.parent.mkdir(parents=True)
    path.touch()
    return str(path)


@pytest.mark.parametrize(
    ("flags", "library", "first"),
    [
        ("GNU_FLAGS", "lib/libomp.dylib", ["-fopenmp"]),
        ("CLANG_CL_FLAGS", "Library/lib/libomp.lib", []),
    ],
)
def test_condas_libomp_is_found_unless_another_is_named(
    load, monkeypatch, tmp_path, flags, library, first
):
    def linked(setup):
        return [choice.link[0] for choice in setup["openmp_choices"](setup[flags])]

    condas, named = (touch(tmp_path.resolve() / name / library) for name in ("conda", "named"))
    unnamed = load()
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path.resolve() / "conda"))
    assert linked(unnamed)[: len(first) + 1] == [*first, condas]
    assert linked(load(LIBOMP=tmp_path / "named")) == [named]
    assert linked(load(LIBOMP=tmp_path / "empty")) == []


@pytest.mark.parametrize(
    ("machine", "home"), [("arm64", "/opt/homebrew"), ("x86_64", "/usr/local")]
)
def test_homebrews_libomp_is_the_one_for_this_processor(load, monkeypatch, machine, home):
    prefixes = load()["libomp_prefixes"]
    monkeypatch.setattr("platform.machine", lambda: machine)
    assert prefixes()[-1].as_posix() == f"{home}/opt/libomp"


KEPT = "[web](https://example.org) [top](#top) `f[0](x)`\n```\ng[1](y)\n```\n"


@pytest.mark.parametrize(
    ("repository", "expected"),
    [(None, "the `a`\nguide "), ("R", "[the `a`\nguide](R/blob/C/a.md#b) ![ship](R/raw/C/c.png)")],
)
def test_relative_links_lead_to_the_repository_or_are_dropped(load, repository, expected):
    text = f"{KEPT}[the `a`\nguide](a.md#b) ![ship](c.png)"
    assert load()["without_relative_links"](text, repository, "C") == KEPT + expected


def test_no_address_is_invented(load):
    metadata = load()["metadata"]()
    assert metadata["project_urls"] == {}
    assert "](docs" not in metadata["long_description"]
    metadata = load(REPOSITORY="https://example.org/r", COMMIT="abc")["metadata"]()
    assert metadata["project_urls"]["Source"] == "https://example.org/r"
    assert "](https://example.org/r/blob/abc/LICENSE)" in metadata["long_description"]
