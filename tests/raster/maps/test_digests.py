"""The exact bits of maps, whose filters are only close to pyref's real numbers."""

import numpy as np

from tests.raster.maps.scenes import our_frame, random_view
from tests.support import digest


def test_the_views_that_are_compared_with_pyref(isa):
    frames = [our_frame(*random_view(seed)).ravel() for seed in range(64)]
    assert digest(np.concatenate(frames)) == "0288c3b8e3f649f6"
