import runpy

from tests.support import ROOT


def run(name, capsys):
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    return capsys.readouterr().out


def test_far_future(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "generation 1,073,741,824: population 178,957,021" in run("pattern_future.py", capsys)
    assert (tmp_path / "gun.mc.gz").exists()


def test_collisions(capsys):
    printed = run("pattern_collisions.py", capsys)
    assert all(code in printed for code in ("xs0_0", "xs4_33", "xp2_7", "xq4_153"))
