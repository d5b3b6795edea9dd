"""However a large scene is shared among threads, the pixels are those of one thread."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fastcore.raster import Batch, Canvas, Sprite


def small_sprites(rng):
    return [Sprite(pixels) for pixels in rng.integers(0, 256, (5, 5, 7, 4), np.uint8)]


def drawn(queue, size, threads, partition="bands"):
    pixels = np.full((size[1], size[0], 4), 90, np.uint8)
    canvas = Canvas.wrap(pixels)
    canvas.render(threads=threads)  # The calls that follow may use as many.
    queue(canvas, np.random.default_rng(1))
    canvas.render(threads=threads, partition=partition)
    return pixels


@pytest.mark.parametrize("size", [(333, 150), (40, 70), (2100, 9)])
@pytest.mark.parametrize("partition", ["bands", "quadrants"])
def test_large_calls_with_culled_commands(size, partition):
    def queue(canvas, rng):
        sprites, count = small_sprites(rng), 7001
        x, y = (rng.uniform(-0.3, 1.1, (3, count)) * side for side in size)
        index, angle = rng.integers(-1, 5, count), rng.choice([0, 30, 200], count)
        canvas.draw_many(sprites, index, x[0], y[0])
        canvas.circles(x[1, :2000], y[1, :2000], rng.uniform(1, 4, 2000), (9, 200, 90, 70))
        canvas.draw_many(sprites, index, x[2], y[2], angle=angle, alpha=60)
        canvas.rects(3, 1, size[0] / 2, size[1], (200, 0, 0, 40))

    expected = drawn(queue, size, 1)
    for threads in (2, 5, 16):
        assert_array_equal(drawn(queue, size, threads, partition), expected)


@pytest.mark.parametrize("size", [(700, 3), (300, 77)])
def test_a_few_large_commands(size):
    def queue(canvas, rng):
        for sprite in small_sprites(rng):
            canvas.draw(sprite, 150, 30, angle=20, scale=90, anchor=(0.5, 0.5), filter="smooth")

    assert_array_equal(drawn(queue, size, 16), drawn(queue, size, 1))


def test_a_column_with_more_commands_than_its_bin_holds():
    def queue(canvas, rng):
        x = np.append(np.zeros(12_000), rng.uniform(0, 300, 6000))
        canvas.draw_many(small_sprites(rng), rng.integers(0, 5, len(x)), x, 2, alpha=3)

    assert_array_equal(drawn(queue, (300, 20), 5), drawn(queue, (300, 20), 1))


def test_many_commands_that_are_more_than_one_pass():
    def queue(canvas, rng):
        sprite = Sprite(rng.integers(0, 256, (180, 180, 4), np.uint8))
        canvas.draw_many([sprite], 0, *rng.uniform(0, 20, (2, 6500)))

    assert_array_equal(drawn(queue, (200, 200), 3), drawn(queue, (200, 200), 1))


@pytest.mark.parametrize("frames", [7, 8, 12, 23, 45])
def test_every_frame_of_a_batch_is_painted(frames, threads):
    colors = np.random.default_rng(frames).integers(1, 256, (frames, 3))
    batch = Batch(frames, 3, 2)
    batch.clear(colors)
    out = batch.render(out=np.zeros((frames, 2, 3, 3), np.uint8), threads=threads)
    assert_array_equal(out, np.broadcast_to(colors[:, None, None], out.shape))


@pytest.mark.parametrize("place", [0, 63, 64, 199, 256, 299])
@pytest.mark.parametrize(("name", "bad"), [("index", 1), ("x", np.nan)])
def test_a_bad_number_is_found_anywhere_in_a_long_array(place, name, bad):
    arguments = {"index": np.zeros((3, 100), int), "x": np.zeros((3, 100))}
    arguments[name].flat[place] = bad
    with pytest.raises(ValueError, match=f"command {place % 100} of frame {place // 100}: {name}"):
        Batch(3, 4, 4).draw_many([Sprite([[1]])], y=0, **arguments)
