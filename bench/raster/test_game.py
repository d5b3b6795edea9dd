"""Whole frames of a game on pygame's display, on one thread, against pygame-ce."""

import numpy as np
import pygame
import pytest

from bench.raster import game
from bench.raster.with_pygame import surface
from fastcore.raster import Canvas

ROUNDS = 11
WHEN = {False: "by day", True: "at night"}


@pytest.fixture
def screen():
    return pygame.display.set_mode(game.SCREEN)


def last_frame(screen, play):
    screen.fill("black")
    play()
    return pygame.surfarray.array3d(screen).astype(int)


@pytest.mark.parametrize(("night", "target"), [(False, 1.6), (True, 1.3)])
def test_by_our_calls(clock, report, screen, night, target):
    work = game.game()
    theirs, ours = (
        game.by_pygames_calls(work, night, screen),
        game.by_our_calls(work, night, screen),
    )
    errors = abs(last_frame(screen, ours) - last_frame(screen, theirs))
    errors[game.STATUS_AT[0] :, : 2 * game.STATUS_SIZE] = 0  # Each side spaces letters its own way.
    assert errors.max() <= 6
    peer = clock("pygame-ce", theirs, rounds=ROUNDS)
    name = f"20 frames of a game {WHEN[night]}, by our calls"
    report.versus(name, clock("fastcore", ours, rounds=ROUNDS), peer, target=target)


@pytest.mark.parametrize("night", WHEN)
def test_by_pygames_calls(clock, report, screen, night):
    work, canvas = game.game(), Canvas.wrap(screen)
    theirs = game.by_pygames_calls(work, night, screen)
    ours = game.by_pygames_calls(work, night, canvas, lambda: canvas.render(threads=1))
    assert np.array_equal(last_frame(screen, ours), last_frame(screen, theirs))
    peer = clock("pygame-ce", theirs, rounds=ROUNDS)
    name = f"20 frames of a game {WHEN[night]}, by pygame's calls"
    report.versus(name, clock("fastcore", ours, rounds=ROUNDS), peer, target=0.9)


def test_pixel_art(clock, report, screen):
    shape = game.HEIGHT // 4, game.WIDTH // 4, 4
    pixels = np.random.default_rng(1).integers(0, 256, shape, np.uint8)
    small = surface(pixels | np.uint8([0, 0, 0, 255]))
    canvas, art = Canvas.wrap(screen), Canvas.wrap(small)

    def ours():
        canvas.draw(art, 0, 0, scale=4)
        canvas.render(threads=1)

    def theirs():
        pygame.transform.scale(small, game.SCREEN, screen)

    assert np.array_equal(last_frame(screen, ours), last_frame(screen, theirs))
    peer = clock("pygame-ce", theirs, rounds=200)
    name = "Pixel art of 320×180, enlarged 4 times"
    report.versus(name, clock("fastcore", ours, rounds=200), peer, target=2.5)
