import math
from random import Random
from unittest.mock import Mock

import pytest

from fastcore.words import Dictionary, Grid, design
from fastcore.words._design import patterns, stages
from fastcore.words._design.theme import Theme
from pyref.words.design import cheaters, clumps, design_faults
from tests.support import assert_interruptible, assert_no_leak, assert_survives_fork
from tests.words.filler.cases import hurry_clock

ENGLISH = Dictionary.english()
SETUP = """
from fastcore.words import Dictionary, design
english = Dictionary.english()
small = lambda **options: design(["cow"], english, size=(3, 3), **options)
"""


def across(grid):
    return [grid.entry(slot) for slot in grid.slots if slot.direction == "across"]


@pytest.mark.parametrize(
    ("theme", "size", "max_words"),
    [
        pytest.param(
            ["breadwinner", "coolasacucumber", "couchpotato"], (15, 15), 78, marks=pytest.mark.slow
        ),
        pytest.param(
            ["thunderclap", "snowglobe", "cloudnine", "rainbarrels"],
            (15, 15),
            74,
            marks=pytest.mark.slow,
        ),
        pytest.param(
            ["mercuryrising", "marsbar", "venusflytraps"], (15, 15), 78, marks=pytest.mark.slow
        ),
        ([], (7, 7), 22),
        (["earth"], (5, 5), 10),
        (["seaside", "harbour"], (12, 9), 44),
        (["seaside", "harbour"], (9, 12), 44),
        (["teatime"], (31, 7), 80),
        (["teatime", "lantern"], (32, 7), 90),
    ],
)
def test_a_design_keeps_every_rule_and_the_theme_s_order(theme, size, max_words):
    result = design(theme, ENGLISH, size=size, max_words=max_words, timeout=600)
    grid = result.grid
    assert (result.status, grid.width, grid.height) == ("filled", *size)
    assert design_faults(grid.rows, theme, ENGLISH, max_words) == []
    assert [entry for entry in across(grid) if entry in theme] == theme
    assert not clumps(grid.rows)


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        (["#abc", "defg", "hijk", "lmno"], "symmetric"),
        (["abc#def", "ghi#jkl", "mno#pqr"], "connected"),
        (["#ab", "cde", "fg#"], "three letters or more, both ways"),
        (["##abc", "#defg", "hijkl", "mnop#", "qrs##"], "few blocks"),
        (["abc", "bde", "cfg"], "no repeats"),
        (["zab", "zcd", "zef"], "theme entries across"),
        (["zzz", "abc", "def"], "listed words"),
    ],
)
def test_the_reference_sees_each_fault(rows, fault):
    assert fault in design_faults(rows, ["zzz"], set(), 78)


def test_entries_that_share_a_row_keep_their_order():
    theme = Theme([tuple(entry) for entry in ("red", "blue", "gray", "tan")], 11, 7)
    drawn = list(filter(None, (theme.draw(Random(seed)) for seed in range(200))))
    assert any(len({each.row for each in placed}) < 4 for placed in drawn)
    orders = {" ".join("".join(each.entry) for each in sorted(placed)) for placed in drawn}
    assert orders == {"red blue gray tan"}


@pytest.mark.parametrize(("side", "most"), [(7, 78), (15, 78), (21, 140)])
def test_a_larger_grid_may_have_more_entries(side, most):
    assert f"at most {most} entries" in design([], ENGLISH, size=(side, side), timeout=0).reason


def test_the_theme_spells_no_excluded_word_downwards(impatient):
    assert design(["bat", "ago", "den"], ENGLISH, size=(3, 3)).grid
    assert not design(["bat", "ago", "den"], ENGLISH, size=(3, 3), exclude=["bad"]).grid


def test_each_line_is_an_entry():
    theme = design(["seaside\r\n\r\nharbour\n", " "], ENGLISH, size=(12, 9), min_score=None)
    assert {"seaside", "harbour"} < set(across(theme.grid))


def test_no_seed_is_a_fresh_one():
    assert len({design([], ENGLISH, size=(4, 4), seed=None).grid for _ in range(8)}) > 1


def test_seeds_differ():
    assert len({design([], ENGLISH, size=(7, 7), seed=seed).grid for seed in (0, 1, -1)}) == 3


@pytest.mark.parametrize("words", [ENGLISH, Dictionary(ENGLISH.match("?" * 3), fold="letters")])
def test_entries_are_read_as_typed(words):
    assert design(iter([" A-g o!"]), words, size=(3, 3)).grid.rows[1] == "ago"


def test_entries_take_the_case_and_the_letters_of_the_list():
    rows = ["MAS", "AÑO", "RUL"]
    words = Dictionary(["MAS", "RUL", "MAR", "AÑU", "SOL"])
    assert list(design(["an\u0303o"], words, size=(3, 3)).grid.rows) == rows


def test_the_rules_of_a_fill_apply():
    def designed(**options):
        return design(["earth"], ENGLISH, size=(5, 5), **options)

    def entries(grid):
        return {grid.entry(slot) for slot in grid.slots} - {"earth"}

    first = designed()
    assert not entries(designed(exclude=entries(first.grid)).grid) & entries(first.grid)
    assert (
        min(map(ENGLISH.score, entries(designed(min_score=60).grid)))
        >= 60
        > min(map(ENGLISH.score, entries(first.grid)))
    )
    assert designed(improve=0.05).score >= first.score
    words = [*entries(designed(max_shared=2).grid), "earth"]
    runs = [run for word in words for run in {word[at : at + 3] for at in range(len(word) - 2)}]
    assert len(runs) == len(set(runs))


@pytest.mark.parametrize(
    ("entries", "options", "error", "message"),
    [
        ("cash cow", {}, TypeError, "entries must be a list of words"),
        ([7], {}, TypeError, "7 is not one"),
        (["a b"], {}, ValueError, "'a b' has 2 letters, and an entry needs 3 to 15"),
        (["x" * 16], {}, ValueError, "has 16 letters"),
        (["cash cow", "cash-cow"], {}, ValueError, "twice"),
        (["birthday"], {}, ValueError, r"'birthday' \(8 letters\) has no partner"),
        (["tea"], {"size": (15, 14)}, ValueError, "very middle of a 15×14"),
        (["tea", "scone"], {}, ValueError, "only one entry can take the middle row"),
        (ENGLISH.match("???"), {}, ValueError, "more letters than the grid has cells"),
        (["tea"], {"size": (5, 5)}, ValueError, "no place for the theme in a 5×5 grid"),
        (["catch 22"], {}, ValueError, "no word of the dictionary has '2', so none could cross"),
        (["tea"], {"min_score": 1000}, ValueError, "no word of 3 to 15 letters with a score of"),
        ([], {"size": 15}, TypeError, r"size must be \(width, height\)"),
        ([], {"size": (15, 33)}, ValueError, "height"),
        ([], {"size": (2, 15)}, ValueError, "width"),
        ([], {"max_words": 29}, ValueError, "at least 30 entries"),
        ([], {"max_blocks": -1}, ValueError, "max_blocks"),
        ([], {"long_entries": 31}, ValueError, "has room for at most 30"),
        ([], {"symmetry": "quarter"}, ValueError, "symmetry must be one of"),
        ([], {"symmetry": "mirror"}, ValueError, "needs a `start`"),
        ([], {"threads": 0}, ValueError, "threads"),
        ([], {"timeout": -1}, ValueError, "timeout"),
    ],
)
def test_bad_arguments(entries, options, error, message):
    with pytest.raises(error, match=message):
        design(entries, ENGLISH, **options)


@pytest.mark.parametrize(
    ("entries", "words", "options", "reason"),
    [
        (["tea"], Dictionary(["eat"]), {}, "no pattern of at most 78 entries"),
        (["qqq"], ENGLISH, {"size": (3, 3)}, "no pattern of at most 78 entries"),
        ([], Dictionary(map(str, range(100, 106))), {"size": (3, 3)}, "patterns was filled"),
    ],
)
def test_a_failure_says_which_step_failed(monkeypatch, entries, words, options, reason):
    hurry_clock(monkeypatch, 0.001)
    result = design(entries, words, timeout=0.1, threads=1, **options)
    assert (result.status, result.grid) == ("timeout", None)
    assert reason in result.reason


@pytest.mark.parametrize(
    ("entries", "words"), [(["qqq"], ENGLISH), ([], Dictionary(map(str, range(100, 106))))]
)
def test_it_gives_up_where_no_pattern_can_be_filled(impatient, entries, words):
    result = design(entries, words, size=(3, 3), timeout=None, threads=1)
    assert (result.status, result.grid) == ("timeout", None)
    assert result.reason.endswith("and the search gave up")


def test_without_a_timeout_it_gives_up_on_patterns_that_stay_undecided(monkeypatch):
    for name in ("_SPARE_WORK", "_FULL_WORK", "_UNTIMED_WORK"):
        monkeypatch.setattr(stages, name, 1)
    result = design([], ENGLISH, size=(9, 9), max_blocks=0, timeout=None)
    assert result.reason == "none of 7 patterns was filled, and the search gave up"


def test_by_default_a_grid_is_to_an_editor_s_taste():
    theme = ["teatime"]
    grid = design(theme, ENGLISH, timeout=600).grid
    assert str(grid).count("#") <= 225 // 6
    assert cheaters(grid.rows) <= 2
    assert min(map(ENGLISH.score, set(map(grid.entry, grid.slots)) - set(theme))) >= 40


def test_a_weak_word_is_used_only_where_no_better_will_do():
    scores = {word: ENGLISH.score(word) for word in ENGLISH.match("????")}
    scores |= {word: 20 for word in scores if word[0] == "j"}
    start = Grid(["j...", "....", "....", "...."])
    for seed in range(2):
        grid = design([], Dictionary(scores), start=start, max_blocks=0, seed=seed).grid
        assert [slot.number for slot in grid.slots if scores[grid.entry(slot)] < 40] == [1, 1]


def test_a_fallback_changes_no_design_that_is_found_in_time(monkeypatch):
    plain = design([], ENGLISH, size=(7, 7))
    monkeypatch.setattr(patterns, "_FALLBACK_DUE", (0, 0))
    result = design([], ENGLISH, size=(7, 7))
    assert result.grid == plain.grid
    assert result.stats.nodes > plain.stats.nodes


def test_a_timeout_among_the_good_words_gives_the_fallback(monkeypatch):
    hurry_clock(monkeypatch, 0.001)
    monkeypatch.setattr(patterns, "_HOPELESS_ROUNDS", math.inf)
    monkeypatch.setattr(patterns, "_FALLBACK_DUE", (0, 0))
    monkeypatch.setattr(stages, "_SPARE_WORK", 10**18)
    words = Dictionary({"bat": 50, "den": 20, "bad": 20, "age": 20, "ton": 20})
    grid = design(["ago"], words, size=(3, 3), timeout=0.5, threads=1).grid
    assert grid.rows == ("bat", "ago", "den")


def test_a_fallback_loses_its_weak_words_during_the_last_stage_too(monkeypatch):
    def one_round_each(base, limits, hasty):
        hopeless = next(stages.stages(base, limits, hasty=hasty))._replace(work=0)
        return hopeless, hopeless._replace(is_last=True)

    refill = Mock(wraps=patterns.with_fewer_weak_words)
    monkeypatch.setattr(patterns, "with_fewer_weak_words", refill)
    monkeypatch.setattr(patterns, "_FALLBACK_DUE", (0, 0))
    monkeypatch.setattr("fastcore.words.designing.stages", one_round_each)
    words = Dictionary({"bat": 50, "den": 20, "bad": 20, "age": 20, "ton": 20})
    assert design(["ago"], words, size=(3, 3), timeout=1e6, threads=1).grid
    refill.assert_called_once()


def test_limits_on_blocks_and_long_entries():
    rules = {"max_blocks": 16, "long_entries": 4}
    rows = design(["teakettle"], ENGLISH, size=(9, 11), **rules).grid.rows
    assert design_faults(rows, ["teakettle"], ENGLISH, 78, **rules) == []
    assert design_faults(rows, ["teakettle"], ENGLISH, 78, max_blocks=0, long_entries=20) == [
        "few blocks",
        "enough long entries",
    ]


def test_no_entry_repeats_a_word_of_the_theme(impatient):
    words = Dictionary(["gos", "den", "gad", "oge", "son"])
    assert design(["ago"], words, size=(3, 3)).grid
    assert not design(["a go"], words, size=(3, 3)).grid
    assert design(["a go"], words, size=(3, 3), allow_related=True).grid


@pytest.mark.native
def test_ctrl_c():
    call = "design([], english, size=(32, 32), max_words=78)"
    assert_interruptible(SETUP, call, "assert small().grid")


@pytest.mark.native
def test_fork():
    assert_survives_fork(SETUP, "small(threads=2).grid")


@pytest.mark.native
def test_no_leak():
    assert_no_leak(SETUP, "small(threads=1)", calls=150)
