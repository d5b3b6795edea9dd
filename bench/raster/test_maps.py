"""Tile maps against pyscroll, pygame and NumPy, on one thread. Our time includes queuing."""

import numpy as np
import pygame
import pytest

from bench.raster import maps
from fastcore.raster import Batch, Camera, Canvas, Sprite, TileMap


def walker(world, screen, zoom, angle=0, filter="nearest"):
    tilemap, canvas = TileMap(map(Sprite, world.tiles), world.cells), Canvas.wrap(screen)
    centres = world.centres.tolist()

    def walk():
        for x, y in centres:
            canvas.camera = Camera(x, y, zoom=zoom, angle=angle)
            canvas.draw_map(tilemap, filter=filter)
            canvas.render(threads=1)

    return walk


@pytest.mark.parametrize(("zoom", "target"), [(1, 1), (2, 2), (0.5, 4)])
def test_scrolling(clock, report, zoom, target):
    world, screen = maps.scrolling(), pygame.display.set_mode(maps.SCREEN)
    rounds = 15 if zoom == 1 else 5
    theirs = clock("pyscroll", maps.with_pyscroll(world, zoom, screen), rounds=rounds)
    expected = pygame.surfarray.array3d(screen).astype(int)
    screen.fill("black")
    ours = clock("fastcore", walker(world, screen, zoom), rounds=rounds)
    assert abs(pygame.surfarray.array3d(screen) - expected).max() <= 3
    work = f"A three-layer map at zoom {zoom}, 120 frames of 1280×720"
    report.versus(work, ours, theirs, target=target)


@pytest.mark.parametrize(
    ("zoom", "angle", "filter"),
    [
        (1.5, 20, "nearest"),
        (1.5, 0, "smooth"),
        (1.5, 20, "smooth"),
        (0.6, 0, "smooth"),
        (0.6, 20, "smooth"),
    ],
)
def test_turning_and_smoothing(clock, report, zoom, angle, filter):
    """pyscroll cannot turn a map, so these have no peer."""
    world, screen = maps.scrolling(), pygame.display.set_mode(maps.SCREEN)
    world.centres = world.centres[:10]
    ours = clock("fastcore", walker(world, screen, zoom, angle, filter), rounds=3)
    work = f"A frame of that map at zoom {zoom} and angle {angle}, `{filter}`"
    report.figure(work, 1000 * ours.seconds / len(world.centres), "ms")


@pytest.mark.parametrize(
    ("make", "size", "peer", "work"),
    [
        (maps.isometric, 2000, maps.with_isometric_blits, "An isometric map of 2,000×2,000 cells"),
        (maps.forest, 100_000, maps.with_sorted_blits, "A map of 100,000 tile objects"),
    ],
    ids=["isometric", "objects"],
)
def test_layers_of_sprites(clock, report, tmp_path, make, size, peer, work):
    (world, path), screen = make(tmp_path, size), pygame.display.set_mode(maps.SCREEN)
    tilemap, canvas = TileMap.load(path), Canvas.wrap(screen)

    def walk():
        for x, y in world.centres.tolist():
            canvas.camera = Camera(x, y)
            if make is maps.forest:
                canvas.clear()
            canvas.draw_map(tilemap)
            canvas.render(threads=1)

    theirs = clock("pygame-ce's `fblits`", peer(world, screen), rounds=5)
    expected = pygame.surfarray.array3d(screen).astype(int)
    screen.fill("black")
    ours = clock("fastcore", walk, rounds=5)
    assert abs(pygame.surfarray.array3d(screen) - expected).max() <= 3
    report.versus(f"{work}, 30 frames of 1280×720", ours, theirs, target=1)


def test_grid_worlds(clock, report):
    world = maps.grid_worlds()
    tilemap, batch = TileMap(map(Sprite, world.tiles)), Batch(1024, 64, 64)
    out = np.empty((1024, 64, 64, 3), np.uint8)

    def draw():
        batch.draw_map(tilemap, cells=world.cells)
        return batch.render(out=out, threads=1)

    theirs, ours = clock("NumPy's `take`", maps.with_look_up(world)), clock("fastcore", draw)
    assert np.array_equal(ours.result, theirs.result)
    report.versus("1,024 grid worlds of 8×8 tiles", ours, theirs, target=3)


def test_views(clock, report):
    world = maps.views()
    tilemap = TileMap(map(Sprite, world.tiles), world.cells)
    batch, out = Batch(1024, maps.VIEW, maps.VIEW), np.empty((1024, maps.VIEW, maps.VIEW, 3), "u1")

    def draw():
        batch.camera = Camera(*world.centres.T)
        batch.draw_map(tilemap)
        return batch.render(out=out, threads=1)

    theirs = clock("NumPy slices of a finished picture", maps.with_slices(world))
    ours = clock("fastcore", draw)
    assert np.array_equal(ours.result, theirs.result)
    report.versus("1,024 views of one map, a camera each", ours, theirs, target=1)
