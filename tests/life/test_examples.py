"""Each example is run as a person would run it: as a script, in a process of its own."""

import os
import re
import subprocess
import sys
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PIL import Image

from fastcore import life
from tests.support import ROOT

pytestmark = pytest.mark.native


def run(name, folder, *arguments, **env):
    command = [sys.executable, ROOT / "examples" / name, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=os.environ | env)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_rule_survey(tmp_path):
    printed = run("life_rule_survey.py", tmp_path)
    alive = dict(re.findall(r"(\S+) +([0-9.]+)% alive", printed))
    assert printed.startswith("Of 154 rules")
    assert 3 < float(alive["B3/S23"]) < 8
    assert "B38/S23" in alive


def test_caves(tmp_path):
    run("life_caves.py", tmp_path)
    with Image.open(tmp_path / "caves.png") as picture:
        assert picture.size == (800, 450)
        assert min(count for count, _ in picture.getcolors()) > 0.25 * 800 * 450


def test_far_future(tmp_path):
    assert "generation 1,073,741,824: population 178,957,021" in run("pattern_future.py", tmp_path)
    assert (tmp_path / "gun.mc.gz").exists()


def test_two_gliders(tmp_path):
    printed = run("life_two_gliders.py", tmp_path)
    assert printed.startswith("Two gliders collide in 71 ways.\n 28 leave nothing\n")


def installed_with(extra):
    """The distributions that installing fastcore with this extra brings."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"][extra]]
    pending, seen = list(map(Requirement, wanted)), {(project["name"], "")}
    while pending:
        requirement = pending.pop()
        name = canonicalize_name(requirement.name)
        for option in ("", *requirement.extras):
            if (name, option) not in seen:
                seen.add((name, option))
                needs = map(Requirement, metadata.requires(name) or ())
                pending += [
                    n for n in needs if not n.marker or n.marker.evaluate({"extra": option})
                ]
    return {name for name, _ in seen}


@pytest.mark.system
def test_the_dask_extra_is_enough_for_a_census_on_a_cluster(tmp_path):
    pytest.importorskip("distributed")
    allowed = installed_with("dask")
    hidden = [
        module
        for module, sources in metadata.packages_distributions().items()
        if module.isidentifier() and allowed.isdisjoint(map(canonicalize_name, sources))
    ]
    # Python runs this file as it starts, in the workers too. A module that is None cannot load.
    (tmp_path / "sitecustomize.py").write_text(
        f"import sys\nfor name in {hidden}: sys.modules.setdefault(name, None)"
    )
    env = dict.fromkeys(["PYTHONPATH", "DASK_TEMPORARY_DIRECTORY"], str(tmp_path))
    printed = run("life_census_dask.py", tmp_path, "100", **env)
    found = life.census(100, seed="dask")
    assert printed.startswith(f"{found}\n")
    assert printed.endswith(f"soup {list(found.samples.values())[-1][0]}\n")
