import numpy as np
import pytest
from PIL import Image

from fastcore.cli import sprites
from fastcore.cli.sprites.scenes import SCENES

SMALL = ("--size", "160x120", "--count", 60)


@pytest.fixture(autouse=True)
def _time_each_frame_once(monkeypatch):
    real = sprites.median_seconds
    monkeypatch.setattr(sprites, "median_seconds", lambda call: real(call, budget=0))


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


def test_without_arguments(cli):
    status, out, err = cli("sprites")
    assert (status, err) == (0, "")
    assert "Saved sprites.png" in out
    assert pixels("sprites.png").shape == (540, 960, 3)


def test_times_each_partition_and_thread_count(cli):
    rows = [line.split()[:2] for line in cli("sprites", *SMALL, "--threads", 3).out.splitlines()]
    for partition in ("bands", "quadrants"):
        assert [row[1] for row in rows if row[:1] == [partition]] == ["1", "2", "3"]


@pytest.mark.parametrize("scene", SCENES)
def test_each_scene_moves(cli, scene):
    assert cli("sprites", scene, *SMALL, "--frames", 3, "-o", "a.GIF").status == 0
    with Image.open("a.GIF") as animation:
        assert (animation.n_frames, animation.size) == (3, (160, 120))


@pytest.mark.parametrize("scene", SCENES)
def test_a_users_own_sprite(cli, scene):
    Image.new("RGB", (12, 12), (1, 254, 3)).save("mine.png")
    assert cli("sprites", scene, *SMALL, "--sprite", "mine.png").status == 0
    assert (pixels("sprites.png") == (1, 254, 3)).all(axis=2).any()


@pytest.mark.parametrize("scene", SCENES)
def test_the_least_of_everything(cli, scene):
    assert cli("sprites", scene, "--size", "1x1", "--count", 0).status == 0
    assert pixels("sprites.png").shape == (1, 1, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--size", "big"], "WIDTHxHEIGHT"),
        (["--size", "0x9"], "from 1 to 8192"),
        (["nowhere"], "galaxy"),
        (["-o", "a.txt"], "suffix"),
        (["-o", "missing/a.png"], "no folder missing"),
        (["--sprite", "missing.png"], "missing.png"),
    ],
)
def test_mistakes(cli, tmp_path, arguments, message):
    status, out, err = cli("sprites", "--count", 5, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not list(tmp_path.iterdir())


def test_demo(tmp_path):
    assert all(row.seconds > 0 for row in sprites.demo(tmp_path))
    assert pixels(tmp_path / "sprites.png").max() > 200
