"""Shapes, against pyref and against supersampled pictures."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fastcore.raster import Batch, Camera, Canvas, Sprite
from pyref import raster as pyref
from tests.raster.helpers import (
    BLENDS,
    assert_close,
    disc,
    drawn,
    edge_error,
    expected,
    noise,
    solid,
    supersampled,
)
from tests.raster.paint.test_reference import pick, random_position, random_style
from tests.raster.tolerances import POLYGON, QUADRILATERAL, OurCoverage
from tests.support import assert_interruptible

VERBS = ("rects", "circles", "lines", "polygons")


def random_shape(rng, verb, width, height):
    """A verb's own arguments."""

    def point():
        return random_position(rng, width), random_position(rng, height)

    def size():
        return pick(rng, 0, 1, 2.5, 5, rng.uniform(0, 2), *rng.uniform(0, 20, 3).tolist(), 300)

    x, y = point()
    if verb == "rects":
        return {
            "x": x,
            "y": y,
            "width": size(),
            "height": size() * pick(rng, 1, 1, -1),
            "angle": pick(rng, 0, 0, 45, 90, 0.01, rng.uniform(-999, 999)),
            "anchor": pick(rng, (0, 0), (0.5, 0.5), (rng.random(), rng.random())),
        }
    if verb == "circles":
        return {"x": x, "y": y, "radius": size()}
    if verb == "lines":
        return dict(zip(("x0", "y0", "x1", "y1", "width"), (x, y, *point(), size()), strict=True))
    return {"points": [point() for _ in range(4)]}


def reference(verb, shape, **options):
    if verb == "circles":
        return pyref.Circle(**shape, **options)
    outline = {"rects": pyref.rect_points, "lines": pyref.line_points}.get(verb)
    return pyref.Polygon(outline(**shape) if outline else shape["points"], **options)


def white_on_black(size, verb, *arguments, **options):
    canvas = Canvas(*size)
    getattr(canvas, verb)(*arguments, "white", **options)
    return canvas.to_array()[..., 0]


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize("seed", range(15))
def test_against_pyref_and_the_bytes_around(isa, verb, seed):
    rng = np.random.default_rng([seed, VERBS.index(verb)])
    width, height = pick(rng, (1, 9), (8, 8), (13, 35), (21, 18), (70, 7))
    shape, style = random_shape(rng, verb, width, height), random_style(rng, width, height)
    options = {
        "color": (*rng.integers(0, 256, 3).tolist(), pick(rng, 255, 130)),
        "blend": style["blend"],
        "clip": style["clip"],
        "smooth": pick(rng, True, True, False),
    }
    memory = noise(seed, 80, 40)[..., :3]
    wanted, window = memory.copy(), np.s_[2 : 2 + height, 3 : 3 + width]

    def queue(canvas, color):
        getattr(canvas, verb)(**shape, color=color, clip=style["clip"], smooth=options["smooth"])

    command = OurCoverage(reference(verb, shape, **options), queue)
    wanted[window] = expected(memory[window], [command])
    canvas = Canvas.wrap(memory[window])
    getattr(canvas, verb)(**shape, **options)
    canvas.render()
    assert_close(memory, wanted, 1 if options["smooth"] else 0)


@pytest.mark.parametrize("verb", VERBS)
def test_many_with_a_camera_on_a_canvas_and_in_a_batch(verb):
    rng, size = np.random.default_rng(VERBS.index(verb)), (17, 12)
    shapes = [[random_shape(rng, verb, *size) for _ in range(4)] for _ in range(2)]
    columns = {key: np.array([[s[key] for s in row] for row in shapes]) for key in shapes[0][0]}
    colors = np.c_[rng.integers(0, 256, (4, 3)), [255, 90, 150, 60]]
    cameras = np.array([(8, 6, 1, 0), (7.3, 5.1, 0.8, 25)])
    batch = Batch(2, *size)
    batch.camera = Camera(*cameras.T[:2], zoom=cameras[:, 2], angle=cameras[:, 3])
    copies = {key: values.copy() for key, values in columns.items()}
    getattr(batch, verb)(**copies, color=colors)
    for values in copies.values():
        values[:] = 0

    def queue(camera, shape, canvas, color):
        canvas.camera = camera
        getattr(canvas, verb)(**shape, color=color)

    for i, frame in enumerate(batch.render()):
        x, y, zoom, angle = cameras[i].tolist()
        seen = [
            OurCoverage(
                pyref.Camera(x, y, zoom, angle).shape(reference(verb, shape, color=color), size),
                partial(queue, Camera(x, y, zoom=zoom, angle=angle), shape),
            )
            for shape, color in zip(shapes[i], colors.tolist(), strict=True)
        ]
        assert_close(frame, expected(np.zeros_like(frame), seen), 1)
        canvas = Canvas(*size)
        canvas.camera = Camera(x, y, zoom=zoom, angle=angle)
        getattr(canvas, verb)(**{key: values[i] for key, values in columns.items()}, color=colors)
        for values in columns.values():
            values[i] = 0
        assert_array_equal(canvas.to_array()[..., :3], frame)


def test_threads_partitions_and_clips_leave_no_seam(isa):
    def frame(clips=(None,), **options):
        rng, canvas = np.random.default_rng(7), Canvas(2100, 45, color="navy")
        for i in range(64):
            verb, color = VERBS[i % 4], rng.integers(0, 256, 4)
            shape, place = random_shape(rng, verb, 2100, 45), rng.uniform(0, (2100, 45))
            for clip in clips:
                style = {"blend": BLENDS[i // 4 % 4], "clip": clip}
                getattr(canvas, verb)(**shape, color=color, smooth=i % 5 > 0, **style)
                pose = {"angle": i % 2 * 9, "scale": (i % 7 * 9 + 0.3, 0.7), "filter": "smooth"}
                canvas.draw(Sprite(disc(9)), *place, **pose, **style)
        canvas.render(**options)
        return canvas.to_array()

    whole = frame(threads=1)
    assert_array_equal(frame(threads=5, partition="quadrants"), whole)
    assert_array_equal(frame([(0, 0, 703, 45), (703, 0, 9999, 13), (703, 13, 9999, 99)]), whole)


def test_shapes_keep_their_order_among_sprites_that_hide_one_another():
    def frame(step):
        canvas, rng = Canvas(40, 40), np.random.default_rng(3)
        for x, y in rng.uniform(0, 30, (40, 2)):
            canvas.draw(solid(rng.integers(0, 256, 3), 14, 14), x, y, angle=x > 15)
            step(canvas)
            canvas.circles(y, x, 6, rng.integers(0, 256, 4))
            canvas.draw(Sprite(disc(9)), x, x, angle=y, filter="smooth")
            step(canvas)
        return canvas.to_array()

    assert_array_equal(frame(lambda canvas: None), frame(Canvas.render))


def test_a_hard_rectangle_fills_the_pixels_of_a_sprite():
    for x, y, angle in ((9.5, 9.5, 0), (9.3, 9.9, 33), (10, 10, 45), (9.5, 10, 90)):
        options = {"angle": angle, "anchor": (0.5, 0.25)}
        assert_array_equal(
            white_on_black((20, 20), "rects", x, y, 8, 6, smooth=False, **options),
            drawn((20, 20), solid((255, 255, 255), 8, 6), x, y, **options)[..., 0],
        )


FINE = (np.arange(32 * 16) + 0.5) / 16
POINTS = FINE + 1j * FINE[:, None]


@pytest.mark.parametrize("radius", [1, 1.4, 1.99, 2, 2.5, 4, 13, 1000, 1e8])
def test_circles_against_a_supersampled_picture(radius):
    for near in (16 + 16j, 16.5 + 16.5j, 16 + 16.5j, 15.8 + 16.3j):
        centre = near + (radius > 16) * radius * (0.6 + 0.8j)
        ours = white_on_black((32, 32), "circles", centre.real, centre.imag, radius)
        assert edge_error(ours, supersampled(255 * (abs(POINTS - centre) < radius))) <= 6


@pytest.mark.parametrize("width", [0.2, 0.5, 1, 3.7])
def test_lines_against_a_supersampled_picture(width):
    for degrees in (1, 10, 30, 45, 88, 200):
        start, heading = 16.3 + 15.6j, np.exp(1j * np.radians(degrees))
        end, seen = start + 13 * heading, (POINTS - start) / heading
        inside = (abs(seen.real - 6.5) < 6.5) & (abs(seen.imag) < width / 2)
        ours = white_on_black((32, 32), "lines", 16.3, 15.6, end.real, end.imag, width=width)
        assert edge_error(ours, supersampled(255 * inside)) <= 6
        assert ours.sum() / 255 == pytest.approx(13 * width, rel=0.02)


@pytest.mark.parametrize("skew", [0, 0.1, 0.5, 1])
def test_small_quadrilaterals_against_their_exact_areas(isa, skew):
    """A repeated corner makes a polygon of five, whose area is never estimated."""
    rng = np.random.default_rng(8)
    for _ in range(100):
        along, across = rng.uniform(1, 12), rng.uniform(1, 12) * np.exp(1j * (np.pi / 2 + skew))
        turned = np.array([0, along, along + across, across]) * np.exp(7j * rng.random())
        points = np.c_[turned.real, turned.imag] + 20 + rng.random(2)
        exact = white_on_black((41, 41), "polygons", points[[0, 1, 2, 3, 3]]).astype(float)
        ours = white_on_black((41, 41), "polygons", points)
        assert edge_error(ours, exact) <= 5
        assert_close(ours, exact, QUADRILATERAL)


@pytest.mark.parametrize("corners", [3, 5, 9])
def test_other_polygons_have_their_exact_areas(isa, corners):
    rng, black = np.random.default_rng(corners), np.zeros((9, 14, 3), np.uint8)
    for _ in range(12):
        points = [(random_position(rng, 14), random_position(rng, 9)) for _ in range(corners)]
        exact = expected(black, [pyref.Polygon(points, (255, 255, 255))])[..., 0]
        assert_close(white_on_black((14, 9), "polygons", points), exact, POLYGON)


def test_a_concave_polygon_wound_either_way():
    notched = [(2.2, 2.4), (29.5, 2.4), (29.5, 30.1), (15.85, 16.25), (2.2, 30.1)]
    x, y = POINTS.real, POINTS.imag
    inside = (abs(x - 15.85) < 13.65) & (y > 2.4) & (y - 16.25 < abs(x - 15.85) * 13.85 / 13.65)
    ours = white_on_black((32, 32), "polygons", notched)
    assert edge_error(ours, supersampled(255 * inside)) <= 6
    assert_array_equal(white_on_black((32, 32), "polygons", notched[::-1]), ours)


def test_a_star_is_filled_where_its_outline_crosses_itself():
    star = 16 + 15 * np.exp(4j * np.pi * np.arange(5) / 5)
    assert white_on_black((32, 32), "polygons", np.c_[star.real, star.imag + 16])[16, 16] == 255


@pytest.mark.parametrize("smooth", [True, False])
@pytest.mark.parametrize("far", [1e4, 1e9, 1e15, 1e40, 1e300])
def test_giant_shapes(isa, far, smooth):
    def cover(*call, **options):
        return white_on_black((70, 3), *call, smooth=smooth, **options)

    assert_array_equal(cover("rects", -far, -far, 2 * far, 2 * far), 255)
    assert_array_equal(cover("polygons", [(-far, -far), (far, -far), (0, far)]), 255)
    assert_array_equal(cover("circles", 5, 5, far), 255)
    assert_array_equal(cover("circles", far, far, far), 0)
    assert_array_equal(cover("lines", -far, 1.5, far, 1.5).T, [(0, 255, 0)] * 70)


@pytest.mark.parametrize(
    "make", [lambda: Canvas(4, 4), lambda: Batch(5, 4, 4)], ids=["Canvas", "Batch"]
)
@pytest.mark.parametrize(
    ("verb", "arguments", "options", "error", "message"),
    [
        ("rects", ([0, np.nan], 0, 4, 4), {}, ValueError, "command 1.*x must be finite"),
        ("rects", (0, 0, 4, 4), {"angle": np.inf}, ValueError, "angle must be finite"),
        ("rects", (0, 0, 4, 4), {"anchor": (0, np.nan)}, ValueError, "anchor must be finite"),
        ("rects", ([0, 1], [0, 1, 2], 4, 4), {}, ValueError, "command 2.* is incomplete"),
        ("rects", (0, 0, 4, 4), {"smooth": "no"}, TypeError, "smooth must be True or False"),
        ("rects", (0, 0, 4, 4), {"blend": "under"}, ValueError, "blend"),
        ("circles", (2, 2, [3, np.nan]), {}, ValueError, "command 1.*radius must be finite"),
        ("circles", (2, 2, [3, -1]), {}, ValueError, "command 1.*radius must be 0 or more, not -1"),
        ("circles", (2, "2", 3), {}, TypeError, "y must be a number"),
        ("lines", (0, 0, 4, [4, np.nan]), {}, ValueError, "command 1.*y1 must be finite"),
        ("lines", (0, 0, 4, 4), {"width": -2}, ValueError, "width must be 0 or more"),
        ("polygons", ([(0, 0), (4, 0), (4, np.nan)],), {}, ValueError, "points must be finite"),
        ("polygons", ([(0, 0), (4, 4)],), {}, ValueError, "3 to 65,535 points, not 2"),
        ("polygons", (np.zeros((65536, 2)),), {}, ValueError, "3 to 65,535 points, not 65,536"),
        ("polygons", (np.zeros((4, 3)),), {}, ValueError, r"shape \(V, 2\) or"),
    ],
)
def test_a_bad_call_queues_nothing(make, verb, arguments, options, error, message):
    target = make()
    with pytest.raises(error, match=message):
        getattr(target, verb)(*arguments, "white", **options)
    with pytest.raises(ValueError, match="color must"):
        target.circles(2, 2, 3, [(255, 255, 255), (0, 256, 0)])
    pixels = target.to_array() if isinstance(target, Canvas) else target.render()
    assert not pixels[..., :3].any()


def test_no_shapes_and_shapes_without_area_draw_nothing():
    canvas = Canvas(4, 4)
    canvas.rects([], [], 1, 1, [])
    canvas.polygons([], "white")
    canvas.rects(1.5, 1.5, [0, 2], [2, 0], "white")
    canvas.circles(1.5, 1.5, 0, "white")
    canvas.lines(1.5, 1.5, [1.5, 3], 1.5, "white", width=[3, 0])
    assert not canvas.to_array()[..., :3].any()


@pytest.mark.native
def test_ctrl_c_within_one_polygon():
    setup = """
        import numpy as np
        from fastcore.raster import Canvas
        canvas = Canvas(1920, 1080)
        canvas.polygons(np.c_[np.linspace(0, 1920, 65534), np.arange(65534) % 2 * 1080], "white")
    """
    assert_interruptible(setup, "canvas.render(threads=1)")
