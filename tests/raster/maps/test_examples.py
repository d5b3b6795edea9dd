import runpy
import sys
from collections import defaultdict

import numpy as np
import pytest

from tests.raster.test_examples import run_example
from tests.support import ROOT


def test_tiled_game(monkeypatch, tmp_path, capsys):
    pytest.importorskip("pygame")
    screen = run_example(monkeypatch, "tiled_game.py", 20, tmp_path / "game.png")
    assert "Coins: 1" in capsys.readouterr().out
    assert screen[186, 320].min() > 230, "the white player is in the middle"
    assert tuple(screen[16, 16]) == (255, 214, 60), "the score's group is in the corner"
    assert (screen == (88, 156, 72)).all(axis=2).mean() > 0.3, "much of the island is grass"


def test_tiled_game_answers_each_key(monkeypatch):
    """The game runs with no arguments. Each key is held for one frame, and then it is closed."""
    pygame = pytest.importorskip("pygame")
    keys = [getattr(pygame, f"K_{key}") for key in ("RIGHT", "DOWN", "LEFT", "UP", *"zxas")]
    presses, views = [None, *keys], []

    def flip():
        camera = sys._getframe(1).f_locals["canvas"].camera
        views.append((camera.x, camera.y, camera.zoom, camera.angle))
        if not presses:
            pygame.event.post(pygame.event.Event(pygame.QUIT))

    monkeypatch.setattr(
        pygame.key, "get_pressed", lambda: defaultdict(bool, {presses.pop(0): True})
    )
    monkeypatch.setattr(pygame.display, "flip", flip)
    monkeypatch.setattr(sys, "argv", ["tiled_game.py"])
    runpy.run_path(str(ROOT / "examples" / "tiled_game.py"), run_name="__main__")
    x, y, zoom, angle = np.eye(4)
    changes = np.sign(np.diff(views, axis=0))
    assert np.array_equal(changes, [x, y, -x, -y, zoom, -zoom, angle, -angle])


@pytest.fixture
def gymnasium():
    module = pytest.importorskip("gymnasium")
    yield module
    module.registry.pop("Mazes-v0", None)


def test_gymnasium_mazes(gymnasium, monkeypatch, tmp_path, capsys):
    frames = run_example(monkeypatch, "gymnasium_mazes.py", tmp_path / "frames.png")
    assert "shape (256, 84, 84)." in capsys.readouterr().out
    assert frames.shape == (84, 8 * 84)
    assert (frames[42, 42::84] == 255).all(), "each agent is in the middle of its own view"


def test_mazes_pass_gymnasiums_checks(gymnasium):
    from gymnasium.utils.env_checker import check_env, data_equivalence

    example = runpy.run_path(str(ROOT / "examples" / "gymnasium_mazes.py"))
    gymnasium.register("Mazes-v0", entry_point=example["Maze"], vector_entry_point=example["Mazes"])
    check_env(gymnasium.make("Mazes-v0").unwrapped)

    # Gymnasium has no checker for vector environments, so its own vectoriser is the model.
    ours, model = (
        gymnasium.make_vec("Mazes-v0", 1, mode) for mode in ("vector_entry_point", "sync")
    )
    assert data_equivalence(ours.reset(seed=3), model.reset(seed=3), exact=True)
    endings = 0
    for actions in np.random.default_rng(1).integers(0, 4, (420, 1)):
        result = ours.step(actions)
        assert data_equivalence(result, model.step(actions), exact=True)
        assert result[0] in ours.observation_space
        endings += (result[2] | result[3]).sum()
    assert endings >= 2
