import runpy

import pytest

from tests.support import ROOT


def test_a_shell_of_stars_falls_inwards(capsys):
    runpy.run_path(str(ROOT / "examples/vecmath_gravity.py"), run_name="__main__")
    # A shell pulls on itself with half its mass, so it falls about a quarter of the way by t = 1.
    assert float(capsys.readouterr().out.split(":")[1]) == pytest.approx(0.75, abs=0.04)
