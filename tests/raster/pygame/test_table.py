"""The rows of "From pygame" that move pixels put them where pygame does."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fastcore.raster import Sprite
from tests.raster.helpers import drawn, noise
from tests.raster.targets.test_pygame import pixels_of
from tests.support import ROOT

pygame = pytest.importorskip("pygame")
PAGE = ROOT / "docs" / "reference" / "raster-pygame.md"
ROW = re.compile(r"^\| `(transform\.[^`]*)`(, at )?[^|]*\| `([^`]*)`", re.M)


@pytest.mark.skipif(not PAGE.exists(), reason="needs the manual")
def test_transforms():
    image = pygame.image.frombytes(noise(1, 20, 12, (255,)).tobytes(), (20, 12), "RGBA")
    rows = ROW.findall(PAGE.read_text("utf-8"))
    assert len(rows) == 5
    for call, centred, options in rows:
        changed = eval(call, {"transform": pygame.transform, "image": image})
        screen = pygame.Surface((80, 80), pygame.SRCALPHA)
        screen.blit(changed, changed.get_rect(center=(40, 30)) if centred else (40, 30))
        ours = drawn((80, 80), Sprite(image), 40, 30, **eval(f"dict({options})"))
        theirs = pixels_of(screen)
        if centred:
            centres = [np.argwhere(frame[..., 3] > 127).mean(axis=0) for frame in (ours, theirs)]
            assert_allclose(*centres, atol=1, err_msg=call)
        elif "flip" in call:
            assert_array_equal(ours, theirs, call)
        else:
            assert_array_equal(ours[..., 3], theirs[..., 3], call)
