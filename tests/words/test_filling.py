import itertools
import pickle
import random
import warnings
from statistics import fmean

import pytest

from fastcore.words import Dictionary, Grid, candidates, count_fills, fill, fills
from fastcore.words._filler.model.settings import QUICK, WordSettings
from fastcore.words._filler.results import solve
from tests.words.filler.cases import (
    AMERICAN,
    RING,
    assert_fills,
    entries,
    invented,
    solver_of,
    tiled,
)

RING_WORDS = Dictionary(["cat", "cow", "tin", "win"])


@pytest.fixture(scope="module")
def english():
    return Dictionary.english()


def test_two_letter_slots_and_unchecked_cells():
    square = fill(Grid.empty(2, 2), Dictionary(["at", "no", "an", "to"]))
    assert square.grid.rows in [("at", "no"), ("an", "to")]
    assert_fills(fill(RING, RING_WORDS).grid, RING, RING_WORDS)


def test_repeats_only_when_allowed():
    words = Dictionary(["bit", "ice", "ten"])
    assert fill(Grid.empty(3, 3), words).status == "impossible"
    assert fill(Grid.empty(3, 3), words, allow_repeats=True).grid.rows == ("bit", "ice", "ten")


def test_a_given_entry_need_not_be_listed_and_is_not_scored():
    result = fill(Grid(["cqt", ".#.", "..."]), Dictionary({"cow": 10, "tin": 20, "win": 60}))
    assert (result.grid.rows, result.score) == (("cqt", "o#i", "win"), 30)


@pytest.mark.parametrize(
    ("rows", "slot", "reason"),
    [
        (["cat", ".#.", "x.."], "3-across", "no word fits 3-across, 'x..'"),
        (["zzz", "###", "zzz"], "2-across", "2-across repeats 1-across, 'zzz'"),
        (["...#", "####", "...."], "2-across", "no word fits 2-across, '....'"),
        (["t..", ".#.", "..."], None, "no choice of words fits all the crossings"),
        (["..."] * 3, None, "6 slots need 3-letter words, and the list has only 4"),
    ],
)
def test_impossible_says_why(rows, slot, reason):
    result = fill(Grid(rows), RING_WORDS)
    assert (result.status, result.grid, result.score) == ("impossible", None, None)
    assert (result.slot and result.slot.name, result.reason) == (slot, reason)


def test_only_letters_and_digits_go_into_cells():
    words = Dictionary(["cat's", "a b c", "r2d2s", "_init"])
    assert [grid.rows for grid in fills(Grid.empty(5, 1), words)] == [("r2d2s",)]


@pytest.mark.parametrize(
    ("listed", "fold", "typed", "filled"),
    [
        (["cat"], None, "CA.", "cat"),
        (["CAT"], None, "ca.", "CAT"),
        (["Cat", "cot"], None, "C..", "Cat"),
        (["Été"], "letters", "É..", "ete"),
        (["Été", "eta"], "case", "É..", "été"),
        (["οδός"], "case", "...Σ", "οδόσ"),
    ],
)
def test_given_letters_are_folded_like_the_keys(listed, fold, typed, filled):
    assert fill(Grid([typed]), Dictionary(listed, fold=fold)).grid.rows == (filled,)


def test_three_hundred_letters():
    rng = random.Random(1)
    alphabet = [chr(0x4E00 + number) for number in range(300)]
    words = Dictionary("".join(rng.choices(alphabet, k=2)) for _ in range(3000))
    grid = Grid(["..#", "#..", "##."])
    assert len(words.alphabet) == 300
    for each in (grid, Grid.empty(2, 2)):
        assert_fills(fill(each, words).grid, each, words)


def test_the_longest_slot_with_the_least_likely_letters_is_no_false_proof():
    common = [
        f"a{a}{b}" for a, b in itertools.product(map(chr, range(0x4E00, 0x4E00 + 350)), repeat=2)
    ]
    grid = Grid(["." * 100, ".#" * 50, ".#" * 50])
    words = Dictionary([*common, "zzz", "z" * 100])
    assert fill(grid, words, allow_repeats=True).grid.rows[0] == "z" * 100


def test_min_score_is_inclusive_and_leaves_out_zero_by_default():
    words, row = Dictionary({"no": 0, "to": 1, "at": 30, "ex": -5}), Grid.empty(2, 1)
    assert count_fills(row, words) == 2
    assert [count_fills(row, words, min_score=low) for low in (-5, 0, 30, 31)] == [4, 3, 1, 0]


def test_an_empty_dictionary_and_a_grid_without_slots():
    assert fill(RING, Dictionary([])).status == "impossible"
    assert count_fills(Grid.empty(2, 2), Dictionary([])) == 0
    assert fill(Grid(["a#"]), Dictionary([]), improve=1).grid.rows == ("a#",)


def test_a_crossword_keeps_its_theme_and_clues(english):
    grid = AMERICAN.with_entry("20A", "fastcores").replace(title="T", clues={"20A": "These"})
    result = fill(grid, english, timeout=None)
    assert_fills(result.grid, grid, english)
    assert (result.grid.title, result.grid.clues) == ("T", {"20-across": "These"})
    assert pickle.loads(pickle.dumps(result)) == result


def test_seeds_give_different_fills_of_common_words(english):
    results = [fill(AMERICAN, english, seed=seed, timeout=None) for seed in (0, 1, -1, 2**70)]
    assert len({result.grid for result in results}) == 4
    unscored = Dictionary(word for word in english if english.score(word) > 0)
    blind = fmean(map(english.score, entries(fill(AMERICAN, unscored, timeout=None).grid.rows)))
    for result in results:
        assert result.score == pytest.approx(fmean(map(english.score, entries(result.grid.rows))))
        assert result.score > blind + 5


def test_threads_and_an_observer_change_nothing():
    impatient = WordSettings(sample=512, eagerness=100, greed=2, cutoff=3)
    grid, words = Grid.empty(5, 5), invented(400)
    results = [
        solve(solver_of(grid, words, 0, team, observer, restart=impatient))
        for team, observer in [(1, None), (2, None), (5, None), (1, id)]
    ]
    assert results[0].stats.attempts > 6
    assert_fills(results[0].grid, grid, words)
    assert len({(r.grid, r.stats.nodes, r.stats.backtracks) for r in results}) == 1


def test_improve_raises_the_score_alike_on_any_threads(english):
    def first_results(threads):
        def keep(result):
            results.append((result.score, result.grid))
            if len(results) == 12:
                raise InterruptedError

        results = []
        with pytest.raises(InterruptedError):
            fill(AMERICAN, english, improve=1e6, timeout=None, on_fill=keep, threads=threads)
        return results

    results = first_results(1)
    assert results == first_results(3)
    assert results[-1][0] > results[0][0]
    assert_fills(results[-1][1], AMERICAN, english)


def test_improve_on_scores_whose_total_is_beyond_64_bits():
    words = Dictionary({"ab": 2**53, "bb": 2**53 - 1, "cd": -(2**53)})
    grid = Grid([".b#" * 33, "###" * 33] * 32 + ["b." + "#" * 97])
    result = fill(grid, words, improve=0.01, allow_repeats=True, min_score=-(2**53), timeout=None)
    assert result.score == pytest.approx(2**53)


def test_the_first_attempt_at_a_large_grid_may_meet_more_dead_ends(english):
    grid = tiled(AMERICAN, 3)
    stats = [fill(grid, english, seed=seed, timeout=None).stats for seed in range(10)]
    assert {each.attempts for each in stats} == {1}
    assert max(each.backtracks for each in stats) > 60  # A small grid's first attempt ends there.


def test_a_large_grid_is_repaired_region_by_region(english):
    grid = tiled(AMERICAN, 4)
    repairing, restarting = (
        solver_of(grid, english, portfolio=("words",), restart=QUICK) for _ in range(2)
    )
    result = solve(repairing)
    assert result.stats.attempts > 1
    assert_fills(result.grid, grid, english)
    assert restarting.first_fill(2 * repairing.work, repair=False) is None


def test_a_dead_corner_of_a_large_grid_is_proved(english):
    corner = ["z...", "....", "....", "...j", *["####"] * 28]
    grid = Grid([f"{a}#{b}" for a, b in zip(tiled(AMERICAN, 2).rows, corner, strict=True)])
    assert fill(grid, english, timeout=None).status == "impossible"


@pytest.mark.parametrize(("size", "improve"), [(4, 0), (3, 0.02), (5, 0)])
def test_the_events_replay_to_the_result(size, improve):
    board, kinds = {}, set()

    def replay(event):
        kinds.add(event.kind)
        if event.kind == "place":
            assert board.setdefault(event.slot, event.word) is event.word
        else:
            assert board.pop(event.slot) == event.word

    result = fill(Grid.empty(size, size), invented(120), observer=replay, improve=improve)
    slots = result.grid.slots if result.grid else ()
    assert board == {slot: result.grid.entry(slot) for slot in slots}
    assert "place" in kinds
    assert result.grid or (kinds == {"place", "remove"} and result.stats.backtracks > 0)


def test_an_observer_can_end_the_search():
    with pytest.raises(ZeroDivisionError):
        fill(RING, RING_WORDS, observer=lambda event: 1 / 0)


def test_running_out_of_time_is_never_called_impossible(english):
    grid = Grid.empty(9, 9)
    result = fill(grid, english, timeout=0.01)
    assert (result.status, result.grid, result.slot) == ("timeout", None, None)
    with pytest.raises(TimeoutError, match=r"0\.01 s"):
        count_fills(grid, english, timeout=0.01)
    with pytest.raises(TimeoutError, match=r"0\.01 s"):
        next(fills(grid, english, timeout=0.01))


def test_candidates_are_ranked_and_respect_crossings_and_repeats():
    words = Dictionary({"cab": 90, "cat": 10, "cow": 20, "cot": 10, "tin": 5, "win": 5})
    assert candidates(Grid(["c..", ".#.", "..."]), words, "1a") == ["cow", "cat", "cot"]
    grid = Grid(["c..", "###", "cow"])
    assert candidates(grid, words, "1-across", min_score=11) == ["cab"]
    assert candidates(grid, words, "1-across", min_score=11, allow_repeats=True) == ["cab", "cow"]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"grid": "..."}, TypeError, "Grid.parse"),
        ({"dictionary": ["cat"]}, TypeError, "must be a Dictionary"),
        ({"grid": Grid(["..#."])}, ValueError, "row 1, column 4 is in no slot"),
        ({"timeout": -1}, ValueError, "timeout"),
        ({"improve": float("nan")}, ValueError, "improve"),
        ({"seed": 1.5}, TypeError, "seed"),
        ({"min_score": "high"}, TypeError, "min_score"),
        ({"observer": 3}, TypeError, "observer"),
        ({"progress": 3}, TypeError, "progress"),
        ({"on_fill": 3}, TypeError, "on_fill"),
        ({"allow_repeats": "no"}, TypeError, "allow_repeats"),
        ({"allow_related": "no", "allow_repeats": 1}, TypeError, "allow_related"),
        ({"threads": 0}, ValueError, "threads"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        fill(**{"grid": RING, "dictionary": RING_WORDS} | arguments)


@pytest.mark.parametrize("typed", ["cat\n", " cat\t", "\ufeffcat\r\n", "dog\ncat", "cat\u00a0"])
def test_space_around_a_word_does_not_count(typed):
    grid = Grid(["c.t"])
    assert fill(grid, Dictionary({"cat": 90, "cot": 5}), exclude=[typed]).grid.rows == ("cot",)
    assert fill(grid, Dictionary({"cat": 5, "cot": 90}), prefer=[typed]).grid.rows == ("cat",)


@pytest.mark.parametrize("min_score", [None, 1, 50])
def test_the_score_counts_every_listed_entry(min_score):
    words = Dictionary({"cat": 10, "dog": 90, "emu": -10})
    assert fill(Grid(["cat#dog"]), words, min_score=min_score).score == 50
    assert fill(Grid(["CAT#d..#emu#zzz"]), words, min_score=min_score).score == 30


def test_no_min_score_keeps_every_word():
    words, row = Dictionary({"no": 0, "ex": -(2**53)}), Grid.empty(2, 1)
    assert count_fills(row, words, min_score=None) == len([*fills(row, words, min_score=None)]) == 2
    assert candidates(row, words, "1A", min_score=None, verify=1) == ["no", "ex"]
    assert fill(row, words, min_score=None, improve=1).grid.rows == ("no",)


def test_no_seed_is_a_fresh_one(english):
    grid = Grid.empty(4, 4)
    assert len({fill(grid, english, seed=None).grid for _ in range(8)}) > 1
    assert len({next(fills(grid, english, seed=None)) for _ in range(8)}) > 1


def test_a_refill_names_the_clue_of_a_changed_answer():
    words, grid = Dictionary(["cat", "cut", "dog"]), Grid(["c.t#d.."], clues={"1A": "Mouser"})
    first = fill(grid, words, exclude=["cut"]).grid
    for previous in (first, Grid(["CAT#DOG"])):
        with pytest.warns(UserWarning, match="is 'cut', with the clue 'Mouser'") as caught:
            fill(grid, words, previous=previous, exclude=["cat"], on_fill=id)
        assert [each.filename for each in caught] == [__file__]
    with warnings.catch_warnings(action="error"):
        assert fill(grid, words, previous=Grid(["CAT#DOG"])).grid == first
        fill(grid.replace(clues={"1A": "Snip"}), words, previous=first, exclude=["cat"])
        shouted = Grid(["CAT#DÓ."], clues={"1A": "Mouser", "2A": "Barker"})
        folding = Dictionary(words, fold="letters")
        assert fill(shouted, folding, improve=0.01).grid.clues == shouted.clues
