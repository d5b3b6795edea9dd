import numpy as np
import pytest
from PIL import Image, ImageSequence

from fastcore import life
from tests.life.soups import soup

GLIDER = life.loads("bo$2bo$3o!")
BLINKER = life.loads("3o!")
PENTADECATHLON = life.loads("2bo4bo$2ob4ob2o$2bo4bo!")
TWO_COLORS = [(0, 0, 0), (255, 255, 255)]


@pytest.fixture
def frames_of(tmp_path):
    def animate(source, **options):
        life.animate(source, tmp_path / "run.gif", **options)
        with Image.open(tmp_path / "run.gif") as gif:
            assert gif.info["loop"] == 0
            assert gif.info["duration"] == 1000 / options.get("fps", 20)
            return np.array([frame.convert("RGB") for frame in ImageSequence.Iterator(gif)])

    return animate


def test_a_world_shows_its_own_ages_and_stays_where_it_was(frames_of):
    cells = soup(20, 30)
    world = life.World(cells, ages=True)
    expected = [life.draw(life.step(cells, 3 * frame, ages=True), zoom=2) for frame in range(9)]
    assert np.array_equal(frames_of(world, frames=9, every=3, zoom=2, fps=10), expected)
    assert world.generation == 0


@pytest.mark.parametrize("make", [life.World, life.Pattern.from_array])
def test_other_cells_age_by_the_frame(frames_of, make):
    cells = soup(20, 30)
    expected = [life.draw(life.step(cells, frame, ages=True)) for frame in range(20)]
    assert np.array_equal(frames_of(make(cells, rule="B3/S23:T30,20"), frames=20, zoom=1), expected)


def test_the_viewport_holds_every_frame(frames_of):
    frames = frames_of(GLIDER.shift(10**30, -5), frames=11, every=4, zoom=1, palette=TWO_COLORS)
    assert frames.shape == (11, 15, 15, 3)
    for moved, frame in enumerate(frames):
        assert np.array_equal(frame[..., 0] // 255, GLIDER.to_array((-1 - moved,) * 2 + (15, 15)))


@pytest.mark.parametrize("power", [13, 40, 100])
def test_a_run_too_large_for_a_picture_is_scaled_down(frames_of, power):
    scene = GLIDER | life.loads("2o$2o!").shift(-9, 0)
    view = life.Viewport.box_around([scene, scene.advance(4 * 2**power)])
    frames = frames_of(scene, frames=5, every=2**power, bounds=view, palette=TWO_COLORS)
    assert frames.shape == (5, 513, 513, 3)
    for number, frame in enumerate(frames[1:], 1):
        still, moved = np.argwhere(frame[..., 0])[[0, -1]]
        assert np.count_nonzero(frame[..., 0]) <= 5
        assert still.max() <= 1
        assert np.abs(moved - 128 * number).max() <= 1


@pytest.mark.parametrize("ages", [False, True])
def test_a_world_too_large_for_a_picture_is_scaled_down_as_a_pattern_is(frames_of, ages):
    cells = np.zeros((40, 70_000), np.uint8)
    cells[34:36, 69_990:69_992] = cells[10:12, 300:302] = 1
    options = {"frames": 2, "bounds": (5, 1, 69_995, 39), "palette": TWO_COLORS}
    frames = frames_of(life.World(cells, ages=ages), **options)
    assert np.argwhere(frames[1, ..., 0]).tolist() == [[0, 2], [0, 546]]
    assert np.array_equal(frames, frames_of(life.Pattern.from_array(cells), **options))


def test_bounds(frames_of):
    cells = soup(20, 30)
    for source in (life.World(cells), life.Pattern.from_array(cells)):
        (frame,) = frames_of(source, frames=1, bounds=(3, 4, 10, 5), zoom=1)
        assert np.array_equal(frame, life.draw(cells[4:9, 3:13]))


def test_generations_states_have_their_own_colours(frames_of):
    cells, palette = soup(20, 30, states=200), soup(200, 3, states=256, seed=1)
    frames = frames_of(life.World(cells, rule="345/2/200"), frames=2, zoom=1, palette=palette)
    assert np.array_equal(frames[1], life.draw(life.step(cells, rule="345/2/200"), palette=palette))


def circling(side):
    """A glider on a torus, whose period is four times the side."""
    return GLIDER.with_rule(f"B3/S23:T{side},{side}")


@pytest.fixture
def phases_of(frames_of):
    """The phase that each frame shows, of a pattern with this period."""

    def animate(pattern, period, **options):
        view = (-20, -20, 40, 40)
        phases = {pattern.advance(n).to_array(view).tobytes(): n for n in range(period)}
        frames = frames_of(pattern, bounds=view, zoom=1, palette=TWO_COLORS, **options)
        return [phases[(frame[..., 0] // 255).tobytes()] for frame in frames]

    return animate


OSCILLATORS = [
    (life.loads("2o$2o!"), 1),
    (BLINKER, 2),
    (PENTADECATHLON, 15),
    (circling(7), 28),
    (circling(15), 60),
    (circling(31), 124),
]


@pytest.mark.parametrize(("pattern", "period"), OSCILLATORS)
def test_an_oscillator_loops_with_no_skip(phases_of, pattern, period):
    assert phases_of(pattern, period) == [*range(period)] * max(101 // period, 1)


@pytest.mark.parametrize("generations", [123, 124, 200, 1500, 42_000, 2**40])
@pytest.mark.parametrize(("pattern", "period"), OSCILLATORS)
def test_a_run_of_an_oscillator_shows_every_phase(phases_of, pattern, period, generations):
    shown = phases_of(pattern, period, generations=generations)
    assert shown[:-1] == [frame % period for frame in range(len(shown) - 1)]
    assert (set(shown), shown[-1]) == (set(range(period)), generations % period)
    assert len(shown) <= max(101, period + 1)


def test_the_most_frames_are_heeded(phases_of):
    assert phases_of(PENTADECATHLON, 15, max_frames=44) == [*range(15)] * 2
    assert phases_of(PENTADECATHLON, 15, max_frames=4) == [0, 1, 2, 3]
    assert phases_of(PENTADECATHLON, 15, max_frames=15, generations=300) == [*range(15)]
    assert phases_of(PENTADECATHLON, 15, frames=4, every=5) == [0, 5, 10, 0]


@pytest.mark.parametrize("generations", [200, 300, 1500, 3000])
def test_an_oscillator_beside_a_glider_shows_every_phase(frames_of, generations):
    scene, view = PENTADECATHLON | GLIDER.shift(30, 30), (-4, -4, 18, 11)
    frames = frames_of(scene, generations=generations, bounds=view, zoom=1, palette=TWO_COLORS)
    assert len({frame.tobytes() for frame in frames}) == 15


def test_a_spaceship_shows_every_phase(frames_of):
    frames = frames_of(GLIDER, generations=400, zoom=1, palette=TWO_COLORS)[..., 0]
    shapes = {(cells - cells.min(axis=0)).tobytes() for cells in map(np.argwhere, frames)}
    assert len(shapes) == 4


@pytest.mark.parametrize("options", [{}, {"frames": 30}, {"frames": 15, "every": 2}])
@pytest.mark.parametrize("make", [life.World, life.Pattern.from_array])
def test_the_colours_of_an_oscillator_loop_too(frames_of, make, options):
    cells = (PENTADECATHLON | life.loads("2o$2o!").shift(15, 0)).to_array((-4, -4, 24, 11))
    frames = frames_of(make(cells, rule="B3/S23:T24,11"), zoom=1, **options)
    ages = np.zeros_like(cells)
    for lap in range(2):
        for number, frame in enumerate(frames):
            ages = np.minimum(ages + 1, 15) * life.step(cells, number * options.get("every", 1))
            assert not lap or np.array_equal(frame, life.draw(ages))


@pytest.mark.parametrize(("frames", "every", "steps"), [(20, 100, 20), (3, 5, 3), (3, 1000, 2)])
@pytest.mark.parametrize(
    ("make", "runner"), [(life.World, life.World), (life.Pattern.from_array, life.Universe)]
)
def test_exact_frames_take_one_run(frames_of, monkeypatch, make, runner, frames, every, steps):
    source, generations = make(soup(20, 30)), []
    original = runner.step

    def spy(self, count, **options):
        generations.append(count)
        return original(self, count, **options)

    monkeypatch.setattr(runner, "step", spy)
    assert len(frames_of(source, frames=frames, every=every, bounds=(0, 0, 9, 9), zoom=1)) == frames
    assert sum(generations) == steps * every


def test_frames_that_are_alike_are_all_kept(frames_of):
    done = []
    assert len(frames_of(GLIDER - GLIDER, frames=4, progress=done.append)) == 4
    assert done == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"pattern_or_world": [[1]]}, TypeError, "Pattern or a World"),
        ({"pattern_or_world": life.World(soup(2, 3, 3))}, ValueError, "batch"),
        ({"pattern_or_world": life.World([[1]]), "bounds": (0, 0, 2, 1)}, ValueError, "within"),
        ({"path": "run.png"}, ValueError, "suffix .gif"),
        ({"generations": 9}, ValueError, "not both"),
        ({"frames": None, "every": 2}, ValueError, "every needs frames"),
        ({"frames": None, "max_frames": 1}, ValueError, "at least 2"),
        ({"engine": "fast"}, ValueError, "engine must be"),
        ({"path": "nowhere/run.gif", "every": 10**400}, OSError, "nowhere"),
        ({"frames": 0}, ValueError, "at least 1"),
        ({"every": 10**12, "zoom": 1}, ValueError, "smaller bounds"),
        ({"bounds": {1, 2, 3, 4}}, TypeError, "x, y, width, height"),
        ({"progress": 3}, TypeError, "progress must be a function"),
        ({"zoom": 10**5}, ValueError, "less zoom"),
        ({"bounds": (0, 0, 5000, 5000), "zoom": 1}, ValueError, "bounds, or leave out zoom"),
        ({"bounds": (0, 0, 5)}, TypeError, "x, y, width, height"),
        ({"bounds": (0, 0, 5, 0)}, ValueError, "at least 1"),
        ({"palette": [(0, 0, 0)]}, ValueError, "needs 2"),
        ({"progress": lambda done: 1 / (done - 2)}, ZeroDivisionError, "zero"),
    ],
)
def test_a_failure_leaves_the_old_file(tmp_path, monkeypatch, arguments, error, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run.gif").write_text("old")
    with pytest.raises(error, match=message):
        life.animate(**{"pattern_or_world": GLIDER, "path": "run.gif", "frames": 3} | arguments)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
