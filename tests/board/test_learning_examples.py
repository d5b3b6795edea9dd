import runpy

import numpy as np
import pytest
from PIL import Image

from fastcore.board import Game
from tests.support import ROOT

pytestmark = pytest.mark.native


def run_script(monkeypatch, name, *arguments):
    monkeypatch.setattr("sys.argv", [name, *map(str, arguments)])
    runpy.run_path(str(ROOT / f"examples/board_{name}.py"), run_name="__main__")


@pytest.fixture
def self_play():
    return runpy.run_path(str(ROOT / "examples/board_self_play.py"))


def test_self_play_improves_the_network(self_play):
    with pytest.importorskip("threadpoolctl").threadpool_limits(1):  # BLAS spins on a busy core.
        (untrained, _), (trained, searching) = self_play["train"](rounds=1, games=128)
    assert untrained + 0.1 < trained < searching


@pytest.mark.system
def test_self_play_is_plotted(tmp_path, monkeypatch, capsys):
    pytest.importorskip("matplotlib")
    with pytest.importorskip("threadpoolctl").threadpool_limits(1):
        run_script(monkeypatch, "self_play", tmp_path / "marks.png", "--rounds", 1)
    assert "\nRound  1: " in capsys.readouterr().out
    with Image.open(tmp_path / "marks.png") as picture:
        assert (31, 119, 180) in map(tuple, np.asarray(picture)[..., :3].reshape(-1, 3).tolist())


def test_a_picture_with_no_folder_is_refused_before_training(tmp_path, monkeypatch, capsys):
    with pytest.raises(SystemExit, match="2"):
        run_script(monkeypatch, "self_play", tmp_path / "missing/marks.png")
    assert not capsys.readouterr().out


# The test warns of what PettingZoo's own board games do too, but it knows those by name.
@pytest.mark.filterwarnings("ignore:Observation .*(not a NumPy array|should be|zeros)")
@pytest.mark.parametrize("game", [Game(6, 7, 4, gravity=True), Game(3, 3)], ids=repr)
def test_the_wrapper_passes_pettingzoos_test(game, monkeypatch, capsys):
    api_test = pytest.importorskip("pettingzoo.test").api_test
    env = runpy.run_path(str(ROOT / "examples/board_pettingzoo.py"))["BoardEnv"](game)
    if game.gravity:
        run_script(monkeypatch, "pettingzoo")
    else:
        api_test(env)
    assert "Passed API test" in capsys.readouterr().out
    env.reset()
    for action in [0, 1, 3, 2, 6] if game.k == 3 else [0, 1] * 3 + [0]:
        env.step(action)
    assert env.rewards == {"player_0": 1, "player_1": -1}
