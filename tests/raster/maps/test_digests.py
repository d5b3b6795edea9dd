"""The exact bits of maps, whose filters are only close to pyref's real numbers."""

import numpy as np
import pytest

from fastcore.raster import Canvas
from tests.raster.maps.scenes import loaded, our_frame, queue_map, random_sprite_view, random_view
from tests.support import digest


def test_the_views_that_are_compared_with_pyref(isa):
    frames = [our_frame(*random_view(seed)).ravel() for seed in range(64)]
    assert digest(np.concatenate(frames)) == "0288c3b8e3f649f6"


@pytest.fixture(scope="module")
def sprite_views(tmp_path_factory):
    folder, commands = tmp_path_factory.mktemp("maps"), map(random_sprite_view, range(14))
    return [(command, loaded(command.tilemap, folder)) for command in commands]


def test_objects_and_the_other_kinds_of_map(isa, sprite_views):
    frames = []
    for command, tilemap in sprite_views:
        canvas = Canvas(40, 30)
        queue_map(canvas, tilemap, command)
        with canvas.y_sorted():
            queue_map(canvas, tilemap, command, layers=["c", "a"], x=9)
        frames.append(canvas.to_array())
    assert digest(np.array(frames)) == "7d55375d0f800373"
