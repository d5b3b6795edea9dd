"""Holds every public call to the conventions of docs/runtime.md, going by its signature.

A new call that takes a seed, a flag, a colour, `progress`, `timeout` or `min_score` needs a line in
`CALLS`. The tests then try each of those options on it.
"""

import importlib
import inspect
from functools import partial

import numpy as np
import pytest

from fastcore import board, life, raster, words
from tests.support import FAMILIES

GLIDER, CELLS = life.loads("bo$2bo$3o!"), np.eye(8, dtype=np.uint8)
DOT = raster.Sprite([[255]])
MAP = raster.TileMap([DOT], [[0]])
SCORES = {"ab": 50, "cd": 50, "ac": 50, "bd": -5, "xyz": -5}
LIST, GRID = words.Dictionary(SCORES), words.Grid(["ab", ".."])
CLUED = words.Grid(["bd"], clues={"1A": "A clue"})
EMPTY_BOARD = ["." * 15] * 15
GAME = board.Game(3, 3)
VERBS = {
    "circles": (1, 1, 2),
    "clear": (),
    "draw": (DOT, 0, 0),
    "draw_many": ([DOT], [0], 0, 0),
    "draw_map": (MAP,),
    "lines": (0, 0, 3, 3),
    "polygons": ([(0, 0), (4, 0), (0, 4)],),
    "polylines": ([(0, 0), (4, 4)],),
    "rects": (0, 0, 2, 2),
    "text": ("H", 0, -6),
}


def drawing(kind, verb, *arguments, **options):
    """The pixels after one call."""
    surface = raster.Canvas(4, 4) if kind == "Canvas" else raster.Batch(2, 4, 4)
    method = getattr(surface, verb)
    color = {"color": "white"} if "color" in inspect.signature(method).parameters else {}
    method(*arguments, **color | options)
    return surface.to_array() if kind == "Canvas" else surface.render()


def pygame_call(verb, *arguments, **options):
    pytest.importorskip("pygame")
    return drawing("Canvas", verb, *arguments, **options)


def layered(kind, content, **options):
    return drawing("Canvas", "draw_map", raster.TileMap([DOT], [[[0]], kind(content, **options)]))


def animate(**options):
    life.animate(GLIDER, "glider.gif", frames=2, **options)
    return np.fromfile("glider.gif", np.uint8)


def design(min_score=None, **options):
    square = words.Dictionary(dict.fromkeys(["cow", "ted", "cat", "ore", "wed"], -5))
    if min_score == -4:
        with pytest.raises(ValueError, match="no word of 3 "):
            words.design(["are"], square, size=(3, 3), min_score=min_score)
        return None
    return words.design(["are"], square, size=(3, 3), min_score=min_score, **options).grid


def evaluate(planes, legal):
    return np.ones(legal.shape), np.zeros(len(legal))


def search(**options):
    trees = board.Search(GAME, board.pack([np.zeros((3, 3), int)]), evaluate, noise=1, **options)
    trees.run(200)
    return trees.visits.tolist()


def load_pattern(**options):
    life.loads("o!").save("cell.rle")
    return life.load("cell.rle", **options)


CALLS = {
    "life.Pattern.advance": partial(GLIDER.advance, 4),
    "life.Pattern.settle": GLIDER.settle,
    "life.Universe.step": lambda **options: life.Universe(GLIDER).step(**options),
    "life.World": partial(life.World, CELLS),
    "life.animate": animate,
    "life.census": partial(life.census, 2),
    "life.draw": partial(life.draw, CELLS),
    "life.load": load_pattern,
    "life.loads": partial(life.loads, "o!"),
    "life.history": partial(life.history, CELLS, 2),
    "life.step": partial(life.step, CELLS),
    **{
        f"raster.{kind}.{verb}": partial(drawing, kind, verb, *arguments)
        for kind in ("Canvas", "Batch")
        for verb, arguments in VERBS.items()
    },
    "raster.Batch.render": raster.Batch(2, 4, 4).render,
    "raster.Camera": lambda **options: raster.Camera(**options).to_frame(1, 1, size=(4, 4)),
    "raster.Canvas": lambda **options: raster.Canvas(4, 4, **options).to_array(),
    "raster.Canvas.blits": partial(pygame_call, "blits", []),
    "raster.Canvas.fill": partial(pygame_call, "fill"),
    "raster.ImageLayer": partial(layered, raster.ImageLayer, DOT),
    "raster.MapLayer": lambda **options: np.array(raster.MapLayer(**options).tint),
    "raster.TileLayer": partial(layered, raster.TileLayer, [[0]]),
    "raster.TileMap": lambda **options: drawing(
        "Canvas", "clear", color=raster.TileMap([DOT], [[0]], **options).background
    ),
    "raster.render_batch": partial(raster.render_batch, [DOT], [[0]], 0, 0, size=(4, 4)),
    "words.Dictionary.anagrams": partial(LIST.anagrams, "db"),
    "words.Dictionary.boggle": partial(LIST.boggle, ["bd"], min_length=2),
    "words.Dictionary.boggle_scores": partial(LIST.boggle_scores, [["xyz"]]),
    "words.Dictionary.complete": partial(LIST.complete, "b"),
    "words.Dictionary.count": partial(LIST.count, "b?"),
    "words.Dictionary.match": partial(LIST.match, "b?"),
    "words.Dictionary.near": partial(LIST.near, "bd", distance=0),
    "words.Dictionary.node": partial(LIST.node, "b"),
    "words.Grid.draw": GRID.draw,
    "words.TileGame": lambda **options: words.TileGame(LIST, **options).plays(EMPTY_BOARD, "BD"),
    "words.candidates": partial(words.candidates, GRID, LIST, "2D"),
    "words.count_fills": partial(words.count_fills, GRID, LIST),
    "words.design": design,
    "words.fill": lambda **options: words.fill(GRID, LIST, **options).grid,
    "words.fills": lambda **options: list(words.fills(GRID, LIST, **options)),
    "words.review": lambda **options: not words.review(CLUED, LIST, **options).problems,
    "board.Game": partial(board.Game, 3, 3),
    "board.Game.best_move": partial(GAME.best_move, None),
    "board.Game.map_move": partial(GAME.map_move, (0, 1), 1),
    "board.Game.mcts": partial(GAME.mcts, iterations=20),
    "board.Game.solve": GAME.solve,
    "board.Search": search,
    "board.Solver.solve": board.Solver(GAME).solve,
}  # fmt: skip
UNFORESEEABLE = [
    *(f"life.{name}" for name in ("Pattern.advance", "Universe.step", "Pattern.settle", "census")),
    *(f"words.{name}" for name in ("fill", "design", "count_fills")),
    *(f"board.{name}" for name in ("Game.solve", "Solver.solve", "Game.mcts")),
]
COLORS = ("color", "tint", "background", "palette")
MADE_BY_THE_LIBRARY = (life.Rule, words.Node)


def public_calls():
    for family in FAMILIES:
        package = importlib.import_module(f"fastcore.{family}")
        for name in package.__all__:
            value = getattr(package, name)
            if callable(value) and not any(value is kind for kind in MADE_BY_THE_LIBRARY):
                yield f"{family}.{name}", value
            for member, method in inspect.getmembers(value, callable):
                ours = str(getattr(method, "__module__", "")).startswith("fastcore")
                if inspect.isclass(value) and ours and not member.startswith("_"):
                    yield f"{family}.{name}.{member}", method


PARAMETERS = {name: inspect.signature(call).parameters for name, call in public_calls()}


def taking(*options):
    return [(name, each) for name in PARAMETERS for each in options if each in PARAMETERS[name]]


FLAGS = [
    (name, parameter.name)
    for name, parameters in PARAMETERS.items()
    for parameter in parameters.values()
    if isinstance(parameter.default, bool)
]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_calls_are_those_that_take_such_options():
    governed = [*taking("seed", "progress", "timeout", "min_score", *COLORS), *FLAGS]
    assert {name for name, _ in governed} == set(CALLS)


def test_a_run_of_unknown_length_takes_progress_and_timeout_and_no_other_call_lacks_one():
    progress, timeout = ({name for name, _ in taking(each)} for each in ("progress", "timeout"))
    assert progress & timeout >= set(UNFORESEEABLE)
    # An animation has a known number of frames, and the others give their results one by one.
    assert progress ^ timeout == {"life.animate", "words.fills", "words.candidates"}


def test_these_options_are_keyword_only():
    loose = {
        name
        for name, option in [*taking("seed", "progress", "timeout", "min_score"), *FLAGS]
        if PARAMETERS[name][option].kind is not inspect.Parameter.KEYWORD_ONLY
    }
    assert loose == {"raster.Canvas.blits"}  # As in pygame.


@pytest.mark.parametrize(("name", "option"), taking("seed"))
def test_a_seed_is_any_integer_or_none(name, option):
    call = CALLS[name]
    for seed in (0, -1, 2**70):
        assert call(seed=seed) == call(seed=seed)
    assert call(seed=np.uint8(7)) == call(seed=7)
    call(seed=None)
    for seed in (1.5, True):
        with pytest.raises(TypeError, match="seed"):
            call(seed=seed)


@pytest.mark.parametrize(("name", "option"), FLAGS)
def test_a_flag_is_a_boolean_one_or_zero(name, option):
    for value in (True, False, np.True_, np.False_, 1, 0):
        CALLS[name](**{option: value})
    for value in ("no", "", 2):
        with pytest.raises(TypeError, match=option):
            CALLS[name](**{option: value})


@pytest.mark.parametrize(("name", "option"), taking("progress"))
def test_progress_is_a_function_or_none(name, option):
    reports = []
    CALLS[name](progress=None)
    CALLS[name](progress=reports.append)
    assert reports == sorted(reports)
    with pytest.raises(TypeError, match="progress must be a function"):
        CALLS[name](progress=True)


@pytest.mark.parametrize(("name", "option"), taking("timeout"))
def test_a_timeout_is_seconds_or_none(name, option):
    for timeout in (None, 60, np.float32(60)):
        CALLS[name](timeout=timeout)
    for timeout, error in [(-1, ValueError), ("1", TypeError)]:
        with pytest.raises(error, match="timeout must be"):
            CALLS[name](timeout=timeout)


@pytest.mark.parametrize(("name", "option"), taking("min_score"))
def test_a_min_score_of_none_keeps_every_word(name, option):
    """Each call needs a word that scores -5 to find anything."""
    assert [bool(CALLS[name](min_score=least)) for least in (None, -5, -4)] == [True, True, False]


@pytest.mark.parametrize(("name", "option"), taking(*COLORS))
def test_a_colour_may_be_a_name(name, option):
    def result(color):
        return CALLS[name](**{option: [color] * 2 if option == "palette" else color})

    assert np.array_equal(result("navy"), result((0, 0, 128)))
    assert np.array_equal(result("#00ff00"), result("green"))
    assert not np.array_equal(result("navy"), result("green"))
    with pytest.raises(ValueError, match="nvay"):
        result("nvay")
