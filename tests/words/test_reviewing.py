import random

import pytest

from fastcore.words import Dictionary, Grid, fill, review
from pyref.words.design import cheaters
from pyref.words.reviewing import problems
from tests.words.filler.cases import AMERICAN

WORDS = Dictionary({"bake": 50, "baking": 50, "chases": 50, "ersh": 20, "cat": 40, "won": 50})


def found(grid, kind, words=WORDS, **options):
    return [str(each) for each in review(grid, words, **options).problems if each.kind == kind]


@pytest.mark.parametrize("seed", range(12))
def test_random_puzzles_have_the_problems_of_the_reference(seed):
    rng = random.Random(seed)
    pool = ["bake", "baked", "baking", "hop", "hoping", "hope", "hopes"]
    pool += ["win", "wind", "die", "dying", "cat", "cats", "the"]
    answers = [*rng.choices(pool, k=8), "c.t"]
    theme = [f"{rng.choice(pool)} {rng.choice(pool)}", f"{rng.choice(pool)}-x", answers[0]]
    grid = Grid(["#".join(answers + ["".join(filter(str.isalpha, each)) for each in theme[:2]])])
    clues = {s.name: " ".join(rng.sample(pool, rng.randrange(3))).title() for s in grid.slots}
    scores = {word: rng.choice([39, 40]) for word in rng.sample(pool, 10)}
    ours = review(grid.replace(clues=clues), Dictionary(scores), theme=theme).problems
    entries = {slot.name: grid.entry(slot) for slot in grid.slots}
    expected = problems(entries, clues, scores, theme)
    assert sorted((each.kind, *(s.name for s in each.slots)) for each in ours) == sorted(expected)
    assert all(slot.name in str(each) for each in ours for slot in each.slots)


def test_the_counts():
    rng = random.Random(0)
    rows = ["".join(rng.choices("#..", k=70)) for _ in range(9)]
    assert review(Grid(rows), WORDS).cheaters == cheaters(rows)
    counts = review(Grid(["##...", "#....", "..#..", "...#.", "..#.."]), WORDS)
    assert (counts.blocks, counts.cheaters) == (6, 3)
    assert str(review(AMERICAN, WORDS)).startswith("76 words, 36 blocks, 0 cheaters, 152 problems")


def test_the_filler_leaves_no_duplicate_or_weak_entry():
    english, theme = Dictionary.english(), ["On the side"]
    grid = fill(AMERICAN.with_entry("20A", "ontheside"), english, min_score=40, theme=theme).grid
    assert {each.kind for each in review(grid, english, theme=theme).problems} == {"no clue"}


def test_the_sentences():
    grid = Grid(["WILDGOOSECHASE#CHASES#BAKE#BAKING#ERSH#XYZ"])
    assert found(grid, "duplicate", theme=["wild goose chase"]) == [
        "2-across CHASES repeats CHASE, a word of 1-across WILDGOOSECHASE.",
        "3-across BAKE and 4-across BAKING share a stem.",
    ]
    assert found(grid, "weak", theme=["wild goose chase"]) == [
        "5-across ERSH scores 20, which is under 40.",
        "6-across XYZ is not listed.",
    ]
    assert len(found(grid, "weak", min_score=None)) == 2


@pytest.mark.parametrize(
    ("answer", "clue", "holds"),
    [
        ("cat", "A cat's-paw", True),
        ("cat", "Dog/CATS...", True),
        ("cat", "Scatter", False),
        ("won", "Won\N{RIGHT SINGLE QUOTATION MARK}t lose", False),
        ("usa", "Born in the U.S.A.", True),
        ("cafe", "Cafe\N{COMBINING ACUTE ACCENT}s", True),
        ("h[ear]t", "Hearts", True),
    ],
)
def test_the_words_of_a_clue(answer, clue, holds):
    grid, words = Grid([answer], clues={"1A": clue}), Dictionary(["cat"], fold="letters")
    assert bool(found(grid, "answer in clue", words)) == holds


def test_a_list_that_keeps_its_case():
    assert not found(Grid(["PARIS#RAP"]), "weak", Dictionary({"Paris": 50, "rap": 50, "Rap": 1}))


def test_bad_arguments():
    with pytest.raises(ValueError, match="no answer 'top dog'"):
        review(Grid(["cat"]), WORDS, theme=["top dog"])
    with pytest.raises(TypeError, match="theme must be a list"):
        review(Grid(["cat"]), WORDS, theme="cat")
    with pytest.raises(TypeError, match="must be a Grid"):
        review(["cat"], WORDS)


def test_a_clue_may_give_its_answer_away_with_a_related_word():
    (problem,) = review(Grid(["baking"], clues={"1A": "Bake"}), Dictionary({"baking": 50})).problems
    assert str(problem) == "The clue of 1-across BAKING gives it away with 'Bake'."
