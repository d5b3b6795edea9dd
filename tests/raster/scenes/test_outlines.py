import numpy as np
import pytest

from fastcore.raster import Camera, Canvas
from pyref import raster as pyref
from tests.raster.helpers import assert_close, edge_error
from tests.raster.tolerances import POLYGON, RING, STROKE

SIZE, WHITE = (20, 14), (255, 255, 255)


def coverage(verb, *arguments, size=SIZE, **options):
    canvas = Canvas(*size)
    getattr(canvas, verb)(*arguments, **options)
    return canvas.to_array()[..., 0].astype(int)


def exact(shape):
    return np.array(pyref.render(pyref.blank(*SIZE), [shape]))[..., 0]


@pytest.mark.parametrize("width", [1, 3.3])
@pytest.mark.parametrize(
    "points",
    [
        [(2, 2.2), (17, 11), (16.5, 1), (3, 12)],
        [(2, 3.3), (15.1, 3.3), (15.1, 30)],
        [(5.2, 5.7), (5.2, 5.7)],
        [(3, 3), (3.4, 9), (3.9, 2), (4.5, 8), (4.5, 8), (3, 3)],
        [(-1e6, 6), (1e6, 7.4)],
    ],
)
def test_polylines(points, width):
    ours = coverage("polylines", points, WHITE, width=width)
    wanted = exact(pyref.Polyline(points, WHITE, width))
    assert_close(ours, wanted, STROKE)
    assert edge_error(ours, wanted) <= 4


@pytest.mark.parametrize(("radius", "outline"), [(6, 1), (3, 1), (6, 5), (1.5, 1), (6, 0.2)])
def test_rings(radius, outline):
    ours = coverage("circles", 9.3, 6.6, radius, WHITE, outline=outline)
    wanted = exact(pyref.Circle(9.3, 6.6, radius, WHITE, outline=outline))
    assert_close(ours, wanted, RING)
    assert edge_error(ours, wanted) <= 8


@pytest.mark.parametrize(("width", "angle", "outline"), [(12, 0, 1), (-9, 25, 1.5), (9, 70, 0.3)])
def test_rectangles(width, angle, outline):
    corners = pyref.rect_points(10, 6.2, width, 7, angle, (0.4, 0.5))
    wanted = exact(pyref.Polygon(corners, WHITE, hole=pyref.rect_hole(corners, outline)))
    options = {"angle": angle, "anchor": (0.4, 0.5), "outline": outline}
    assert_close(coverage("rects", 10, 6.2, width, 7, WHITE, **options), wanted, POLYGON)


def test_an_outline_that_leaves_no_hole_fills():
    for verb, arguments in (("rects", (2.5, 2, 9, 6)), ("circles", (8, 6, 3))):
        filled = coverage(verb, *arguments, WHITE)
        assert np.array_equal(coverage(verb, *arguments, WHITE, outline=3), filled)


def test_each_pixel_is_blended_once():
    there_and_back = [(2, 7), (18, 7), (10, 1), (10, 13), (2, 7), (18, 7)]
    assert coverage("polylines", there_and_back, (255, 0, 0, 100), width=4).max() == 100


def test_a_polyline_that_is_painted_in_parts_has_the_same_pixels():
    ends, options = [(9.3, 8), (30, 22.6)], {"width": 15, "size": (40, 32)}
    once = coverage("polylines", ends, WHITE, **options)
    assert np.array_equal(coverage("polylines", ends * 12000, WHITE, **options), once)


def test_a_polyline_with_more_edge_than_a_strip_has_slots_for():
    comb = [(3 * i + 0.3, 40 * (i % 2) - 4) for i in range(200)]
    canvas = Canvas(600, 32)
    for left in range(0, 600, 100):
        canvas.polylines(comb, WHITE, clip=(left, 0, 100, 32))
    whole = coverage("polylines", comb, WHITE, size=canvas.size)
    assert ((whole > 0) & (whole < 255)).sum() > 2 * 4096
    assert np.array_equal(whole, canvas.to_array()[..., 0])


@pytest.mark.parametrize("y", 3 + np.arange(8) / 256)
def test_a_level_polyline_keeps_its_weight(y):
    assert coverage("polylines", [(2, y), (15, y)], WHITE)[:, 8].sum() in (255, 256)


@pytest.mark.parametrize("seed", range(6))
def test_the_joins_of_short_segments(seed):
    steps = np.random.default_rng(seed).integers(-3, 4, (7, 2)) * 0.75
    points = np.add((10.125, 7.25), steps.cumsum(axis=0)).tolist()
    ours = coverage("polylines", points, WHITE, width=5.3, smooth=False)
    assert np.array_equal(ours, exact(pyref.Polyline(points, WHITE, 5.3, smooth=False)))


def test_a_hard_polyline_on_whole_numbers_is_one_pixel_wide():
    ours = coverage("polylines", [(2, 3), (9, 3), (9, 9)], WHITE, smooth=False)
    assert ours[:, 5].sum() == ours[6].sum() == 255


@pytest.mark.parametrize("smooth", [True, False])
def test_huge_and_empty_widths(smooth):
    def line(far, width):
        return coverage("polylines", [(-far, -far), (far, far)], WHITE, width=width, smooth=smooth)

    assert line(5, 1e308).all()
    assert line(1e308, 1e308).all()
    assert not line(5, 0).any()


def test_a_small_hole_in_a_huge_ring():
    ours = coverage("circles", 9000.3, 6.6, 8000, WHITE, outline=7997, size=(9010, 14))[:, -20:]
    assert_close(ours, 255 - exact(pyref.Circle(10.3, 6.6, 3, WHITE)), RING / 2)


def test_what_a_camera_missed_shows_if_the_display_grows():
    pygame = pytest.importorskip("pygame")
    canvas = Canvas.wrap(pygame.display.set_mode((8, 8), depth=32))
    canvas.camera = Camera(4, 4)
    canvas.polygons([(20, 0), (40, 0), (20, 20)], WHITE)
    canvas.polylines([(0, 30), (9, 30)], WHITE, width=4)
    pygame.display.set_mode((40, 40), depth=32)
    frame = canvas.to_array()[..., 0]
    assert frame[2, 22] == frame[30, 4] == 255


def test_bad_arguments():
    for verb, arguments, options, message in (
        ("polylines", ([(0, 0)],), {}, "a polyline must have 2 to 65,535 points"),
        ("polylines", ([(0, 0), (1, np.inf)],), {}, "points must be finite"),
        ("polylines", ([(0, 0), (1, 1)],), {"width": -1}, "width must be 0 or more"),
        ("circles", (0, 0, 1), {"outline": [1, -1]}, "command 1: outline must be 0 or more"),
        ("rects", (0, 0, 1, 1), {"outline": np.nan}, "outline must be finite"),
    ):
        with pytest.raises(ValueError, match=message):
            coverage(verb, *arguments, WHITE, **options)
