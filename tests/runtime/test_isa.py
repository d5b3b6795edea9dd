import platform

import pytest

from fastcore import runtime
from tests.support import run_python

SHOW_ISA = "from fastcore import runtime; print(runtime.info().isa)"


def test_lists_the_baseline_and_this_architectures_vectors():
    isas = runtime.info().isas
    if platform.machine().lower() in ("aarch64", "arm64"):
        assert isas == ("baseline", "neon")
    else:
        assert isas in (("baseline",), ("baseline", "avx2"))


@pytest.mark.native
def test_the_best_is_the_default():
    assert run_python(SHOW_ISA, env={"FASTCORE_ISA": ""}).strip() == runtime.info().isas[-1]


@pytest.mark.native
@pytest.mark.parametrize("name", runtime.info().isas)
def test_the_environment_forces_one(name):
    assert run_python(SHOW_ISA, env={"FASTCORE_ISA": name}).strip() == name


@pytest.mark.native
def test_an_unknown_one_is_refused():
    with pytest.raises(AssertionError, match=r"ValueError: FASTCORE_ISA='mmx'.*use baseline"):
        run_python(SHOW_ISA, env={"FASTCORE_ISA": "mmx"})
