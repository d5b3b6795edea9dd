import runpy
import sys

import numpy as np
import pytest
from PIL import Image

from tests.support import ROOT


def run_example(monkeypatch, name, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    if not arguments:
        return None
    with Image.open(arguments[-1]) as saved:
        return np.asarray(saved)


def test_pygame_game(monkeypatch, tmp_path):
    pytest.importorskip("pygame")
    screen = run_example(monkeypatch, "pygame_game.py", 20, tmp_path / "game.png")
    assert screen.shape == (360, 640, 3)
    assert screen.any(axis=2).all(), "the tiles cover the black screen"
    assert screen[180, 320].min() > 170, "the player's white ship is in the middle"


def play(monkeypatch, pygame, events):
    """Run the game with no arguments, posting `events[n]` after frame n. Returns its frames."""
    frames = []

    def flip():
        assert len(frames) <= max(events), "the game must have ended"
        for event in events.get(len(frames), []):
            pygame.event.post(event)
        frames.append(pygame.surfarray.array3d(pygame.display.get_surface()))

    monkeypatch.setattr(pygame.display, "flip", flip)
    run_example(monkeypatch, "pygame_game.py")
    return frames


def test_each_key_of_the_pygame_game(monkeypatch):
    pygame = pytest.importorskip("pygame")
    event, arrows = pygame.Event, (pygame.K_LEFT, pygame.K_RIGHT, pygame.K_UP, pygame.K_DOWN)
    escape = [event(pygame.KEYDOWN, key=pygame.K_ESCAPE), event(pygame.KEYUP, key=pygame.K_ESCAPE)]
    idle = play(monkeypatch, pygame, {3: [event(pygame.QUIT)]})
    assert len(idle) == 4
    ends = {idle[-1].tobytes()}
    for key in arrows:
        frames = play(monkeypatch, pygame, {0: [event(pygame.KEYDOWN, key=key)], 3: escape})
        assert len(frames) == 4
        ends.add(frames[-1].tobytes())
    assert len(ends) == 5, "each key leads somewhere else"
    taps = [event(kind, key=pygame.K_LEFT) for kind in (pygame.KEYDOWN, pygame.KEYUP)]
    assert np.array_equal(play(monkeypatch, pygame, {0: taps, 3: escape}), idle)


@pytest.mark.parametrize("name", ["batched_environment.py", "gymnasium_mazes.py"])
def test_an_environment_with_no_arguments(monkeypatch, tmp_path, capsys, name):
    if "gymnasium" in name:
        monkeypatch.setattr(pytest.importorskip("gymnasium").envs.registration, "registry", {})
    monkeypatch.chdir(tmp_path)
    run_example(monkeypatch, name)
    assert "shape (256, 84, 84" in capsys.readouterr().out
    assert not list(tmp_path.iterdir())


def test_the_race_needs_no_pygame_and_its_road_has_no_stripes(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(pytest.importorskip("gymnasium").envs.registration, "registry", {})
    monkeypatch.setitem(sys.modules, "pygame", None)
    frames = run_example(monkeypatch, "gymnasium_race.py", tmp_path / "race.png")
    assert "shape (32, 96, 96, 3). The mean score is 11." in capsys.readouterr().out
    for frame in np.hsplit(frames, 8):
        assert np.ptp(frame[50:61, 46:50], axis=2).max() == 0, "the road ahead is pure grey"
        assert frame[84:, :30].max() > 200, "the score shows"


def test_batched_environment(monkeypatch, tmp_path, capsys):
    frames = run_example(monkeypatch, "batched_environment.py", tmp_path / "frames.png")
    assert "shape (256, 84, 84, 3)" in capsys.readouterr().out
    assert all((frame == (255, 200, 40)).all(axis=2).any() for frame in np.hsplit(frames, 8))
