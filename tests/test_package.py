"""What importing the package does to a process."""

import importlib.util
import sysconfig
from pathlib import Path

import pytest

from tests.support import FAMILIES, run_python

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
            if sys.platform == "win32" or not module.name.endswith(".windows"):
                importlib.import_module(module.name)
        print(sys._is_gil_enabled())
        """
    )
    assert enabled.strip() == "False"
