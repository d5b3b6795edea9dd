"""What importing the package does to a process."""

import importlib.metadata
import importlib.util
import re
import sysconfig
import tomllib
from pathlib import Path

import pytest

from tests.support import FAMILIES, ROOT, run_python

pytestmark = pytest.mark.native


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_loads_only_numpy_and_the_runtime(family):
    loaded = run_python(
        f"""
        import sys
        import numpy
        before = set(sys.modules)
        import fastcore.{family}
        print(*set(sys.modules) - before)
        """
    ).split()
    assert {name.split(".")[1] for name in loaded if name.startswith("fastcore.")} <= {
        family,
        "runtime",
    }
    assert not {"PIL", "click", "rich", "dask", "pygame", "puz", "pyref"} & set(loaded)


@pytest.mark.parametrize("family", [*FAMILIES, "runtime"])
def test_a_family_is_marked_as_typed(family):
    origin = importlib.util.find_spec(f"fastcore.{family}").origin
    assert Path(origin).with_name("py.typed").exists()


def test_the_wheel_leaves_the_shared_folder_alone_and_brings_its_openmp():
    distribution = importlib.metadata.distribution("fastcore-kernels")
    files = [file.as_posix() for file in distribution.files]
    if "fastcore/runtime/py.typed" not in files:
        pytest.skip("needs an installed wheel")
    assert {name for name in files if re.fullmatch("fastcore/[^/]*", name)} == {
        "fastcore/__main__.py"
    }
    assert not [name for name in files if name.endswith((".c", ".pyx")) or "pyref" in name]
    tags = distribution.read_text("WHEEL")
    for platform, library in {"win_": "vcomp140", "manylinux": "libgomp"}.items():
        assert platform not in tags or any(library in name for name in files)


def test_delvewheel_is_told_that_the_folder_is_shared():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["cibuildwheel"]
    assert "repair --namespace-pkg fastcore " in settings["windows"]["repair-wheel-command"]


def test_pyref_needs_only_the_standard_library():
    loaded = run_python(
        f"import sys, {', '.join(f'pyref.{family}' for family in FAMILIES)}; print(*sys.modules)"
    ).split()
    assert not {"numpy", "fastcore.runtime", "PIL"} & set(loaded)


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free threading")
def test_the_gil_stays_off():
    enabled = run_python(
        """
        import importlib, pkgutil, sys, fastcore
        for module in pkgutil.walk_packages(fastcore.__path__, "fastcore."):
            importlib.import_module(module.name)
        print(sys._is_gil_enabled())
        """
    )
    assert enabled.strip() == "False"


@pytest.mark.skipif(not importlib.util.find_spec("sklearn"), reason="needs scikit-learn")
@pytest.mark.parametrize("order", [1, -1])
def test_runs_beside_another_openmp(order):
    imports = ["from sklearn.cluster import KMeans", "from fastcore import vecmath"]
    run_python(
        *imports[::order],
        """
        import numpy as np
        points = np.repeat([[3.0, 4.0], [-8.0, 6.0]], 200_000, axis=0)
        for _ in range(2):
            unit = vecmath.normalize(points, threads=2)
            centres = KMeans(2, random_state=0).fit(unit).cluster_centers_
            assert np.allclose(sorted(centres.tolist()), [[-0.8, 0.6], [0.6, 0.8]])
        """,
    )
