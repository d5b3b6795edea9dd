import time
from collections import Counter
from pathlib import Path

import pytest

from fastcore import life
from fastcore.life._analysis import ash
from fastcore.life._analysis.classifying import follow
from tests.life.samples import BLOCK, EMPTY, GLIDER, GUN, cells_of

PULSAR = (
    "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$"
    "2b3o3b3o!"
)


@pytest.mark.parametrize(
    ("text", "kind", "period", "apgcode"),
    [
        ("2o$2o!", "still life", 1, "xs4_33"),
        ("b2o$o2bo$b2o!", "still life", 1, "xs6_696"),
        ("2o$obo$bo!", "still life", 1, "xs5_253"),
        ("2o$obo$2bo$2b2o!", "still life", 1, "xs7_178c"),
        ("3o!", "oscillator", 2, "xp2_7"),
        ("b3o$3o!", "oscillator", 2, "xp2_7e"),
        ("2o$2o$2b2o$2b2o!", "oscillator", 2, "xp2_318c"),
        (PULSAR, "oscillator", 3, "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("2bo4bo$2ob4ob2o$2bo4bo!", "oscillator", 15, "xp15_4r4z4r4"),
        ("bo$2bo$3o!", "spaceship", 4, "xq4_153"),
        ("bo2bo$o$o3bo$4o!", "spaceship", 4, "xq4_6frc"),
    ],
)
def test_known_objects(text, kind, period, apgcode):
    pattern = life.loads(text)
    for view in pattern, pattern.rotate(1).advance(1), pattern.flip("x").shift(2**70, 3):
        found = view.classify()
        assert found._replace(displacement=None) == (kind, period, None, apgcode, 0)
        assert view.advance(period) == view.shift(*found.displacement)


@pytest.mark.parametrize(
    ("gap", "blanks"), [(2, "w"), (3, "x"), (13, "y9"), (39, "yz"), (40, "yz0"), (43, "yzy0")]
)
def test_runs_of_blanks(gap, blanks):
    pair = BLOCK | BLOCK.shift(2 + gap, 0)
    assert pair.classify().apgcode == f"xs8_33{blanks}33"


def test_fates():
    assert life.loads("6bo$2o$bo3b3o!").classify() == ("dies", None, None, "xs0_0", 130)
    assert EMPTY.classify(max_generations=0).kind == "dies"
    assert life.loads("2o$o!").classify() == ("still life", 1, (0, 0), "xs4_33", 1)
    assert GUN.classify(max_generations=29) == ("unknown", None, None, None, None)
    assert GLIDER.classify(max_generations=3).kind == "unknown"
    assert GLIDER.classify(max_generations=4).displacement == (1, 1)


def test_parts_far_apart_have_no_code():
    assert (GLIDER | GLIDER.shift(2**80, 0)).classify() == ("spaceship", 4, (1, 1), None, 0)


def test_other_rules():
    assert GLIDER.with_rule("B3/S23:T8,8").classify()[:3] == ("oscillator", 32, (0, 0))
    assert GLIDER.with_rule("B3/S23:P20,20").classify().apgcode == "xs4_33"
    assert life.loads("x=2,y=2,rule=/2/3\n2A$2B!").classify() == ("spaceship", 1, (0, -1), None, 0)
    assert EMPTY.with_rule("B0/S:T3,3").classify().kind == "dies"


@pytest.mark.parametrize("grid", ["", ":T8,8", ":P5,5", ":K8*,8", ":T0,8"])
def test_under_a_strobing_background_periods_are_even(grid):
    dot = life.loads(f"x = 1, y = 1, rule = B012345678/S{grid}\no!")
    assert cells_of(dot.advance(1)) == cells_of(dot)
    for phase in dot, dot.advance(1):
        assert phase.classify() == ("oscillator", 2, (0, 0), "xp2_1", 0)


@pytest.mark.parametrize("grid", ["T8,8", "P20,20"])
def test_antilife_is_classified_as_life(grid):
    twins = (GLIDER.with_rule(f"{rule}:{grid}") for rule in ("B3/S23", "B0123478/S01234678"))
    assert len({twin.classify() for twin in twins}) == 1


GUN_CASES = [
    line.split("\t") for line in Path(__file__).with_name("guns.tsv").read_text().splitlines()[2:]
]


@pytest.mark.parametrize(("what", "kind", "period", "text"), GUN_CASES)
def test_guns(what, kind, period, text):
    pattern = life.loads(text)
    for view in pattern, pattern.rotate(1).advance(77), pattern.shift(2**70, 0):
        found = view.classify()
        assert (found.kind, str(found.period or "")) == (kind, period), what
        assert kind != "gun" or found[2:] == ((0, 0), None, None)


def test_a_gun_with_stray_ships():
    assert (GUN | GLIDER.rotate(2).shift(-5, -5)).classify()[:2] == ("gun", 30)
    # This one flies beside the stream, and the next into it.
    assert (GUN | GLIDER.shift(0, 20)).classify()[:2] == ("gun", 30)
    assert (GUN | GLIDER.rotate(2).shift(1000, 988)).classify(max_generations=999).kind == "unknown"


def test_a_gun_with_a_distant_block():
    assert (GUN | BLOCK.shift(10**6, 10**5)).classify()[:2] == ("gun", 30)
    assert (GUN | BLOCK.shift(10**6 + 14, 10**6)).classify().kind == "unknown"


def test_a_gun_beside_many_cells():
    field = life.Pattern.from_array(([[1, 1, 0] * 48] * 2 + [[0] * 144]) * 48, origin=(-200, 0))
    assert (GUN | field).classify(max_generations=130)[:2] == ("gun", 30)
    assert (GLIDER | field).classify(max_generations=130).kind == "unknown"
    assert (GUN | field).classify(max_population=field.population + 40).kind == "grows"


def test_a_gap_in_the_stream_leaves_the_period():
    pattern = GUN.advance(300) | BLOCK.shift(-500, 500) | BLOCK.shift(500, -500)
    gliders = [part.pattern for part in pattern.objects() if part.name == "glider"]
    assert (pattern - gliders[-2]).classify()[:2] == ("gun", 30)


@pytest.mark.system
@pytest.mark.parametrize(
    ("name", "kind", "period"),
    [
        ("Guns/gun-p165mwss", "gun", 165),
        ("Guns/p59-gun-with-Snark-reflectors", "gun", 59),
        ("Guns/period-52-glider-gun", "gun", 52),
        ("Guns/loafer-gun-p210", "oscillator", 210),
        ("Rakes/basic-rakes", "unknown", None),
        ("Rakes/spider-rake", "unknown", None),
    ],
)
def test_gollys_guns_and_rakes(name, kind, period):
    assert life.load(f"/usr/share/golly/Patterns/Life/{name}.rle").classify()[:2] == (kind, period)


def test_streams_that_have_yet_to_cross():
    for gap in 600, 601:
        assert (GUN | GUN.flip("x").shift(gap, 0)).classify(max_generations=500).kind == "unknown"
    assert (GUN | GUN.flip("x").shift(-9, 0)).classify()[:2] == ("gun", 30)


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:P200,200"])
def test_max_population_is_exact(rule):
    diehard = life.loads("6bo$2o$bo3b3o!").with_rule(rule)
    peak = max(life.Universe(diehard).populations(130))
    assert diehard.classify(max_population=peak).kind == "dies"
    assert diehard.classify(max_population=peak - 1) == ("grows", None, None, None, None)
    assert BLOCK.with_rule(rule).classify(max_population=3).kind == "grows"
    plain = diehard.with_rule("B3/S23")
    assert plain.settle(max_population=peak) == (130, {})
    assert plain.settle(max_population=peak - 1) == (None, {})


def test_growth_is_limited_by_default_but_not_on_a_grid():
    assert BLOCK.with_rule("B1/S012345678").classify().kind == "grows"
    assert BLOCK.with_rule("B12345678/S012345678:P102,102").classify().kind == "still life"


def test_settle_gives_up_on_a_gun_even_after_a_pause(monkeypatch):
    def after_a_pause(*arguments):
        time.sleep(0.1)
        yield from follow(*arguments)

    monkeypatch.setattr(ash, "follow", after_a_pause)
    reports = []
    assert GUN.settle(max_generations=10**5, progress=reports.append) == (None, {})
    assert reports[-1] < 50_000


def test_settle_repays_a_long_look_for_a_gun(monkeypatch):
    seconds, reports = Counter(), []

    def slowly(*arguments):
        while True:
            seconds["looking"] += 1
            yield None

    def progress(generation):
        seconds["settling"] = 190
        reports.append(generation)
        if len(reports) == 4:
            raise TimeoutError("enough")

    monkeypatch.setattr(ash, "follow", slowly)
    monkeypatch.setattr(ash, "thread_time", seconds.total)
    with pytest.raises(TimeoutError, match="enough"):
        GUN.settle(max_generations=10**8, progress=progress)
    assert seconds["looking"] == pytest.approx(10, abs=1)
