"""The exact bits of maps, whose filters are only close to pyref's real numbers."""

import numpy as np

from fastcore.raster import Canvas
from tests.raster.maps.scenes import loaded, our_frame, queue_map, random_sprite_view, random_view
from tests.support import digest


def test_the_views_that_are_compared_with_pyref(isa):
    frames = [our_frame(*random_view(seed)).ravel() for seed in range(64)]
    assert digest(np.concatenate(frames)) == "0288c3b8e3f649f6"


def test_objects_and_the_other_kinds_of_map(isa, tmp_path):
    frames = []
    for command in map(random_sprite_view, range(14)):
        canvas, tilemap = Canvas(40, 30), loaded(command.tilemap, tmp_path)
        queue_map(canvas, tilemap, command)
        with canvas.y_sorted():
            queue_map(canvas, tilemap, command, layers=["c", "a"], x=9)
        frames.append(canvas.to_array())
    assert digest(np.array(frames)) == "7d55375d0f800373"
