"""The options that the searches share."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore.words import Dictionary, TileGame
from pyref.words import dictionary as reference

WIDE = {chr(0x4E00 + n): n % 3 for n in range(40)}  # Some of these take two digits in the trie.
scored = st.dictionaries(st.text("abqu丧", max_size=5), st.integers(-2, 2), max_size=25)
floors = st.none() | st.integers(-3, 3)


def walk(node):
    return node and (node.is_word, {sign: walk(node.child(sign)) for sign in node.letters})


@settings(max_examples=40)
@given(scored, st.sampled_from([{}, WIDE]), floors)
def test_nodes_and_boggle_scores_know_only_the_words_that_score_enough(words, more, least):
    ours, theirs = Dictionary(words | more), reference.Dictionary(words | more)
    for prefix in ("", "a", "ab", "丧"):
        node, wanted = ours.node(prefix, min_score=least), theirs.node(prefix, min_score=least)
        assert walk(node) == walk(wanted)
        assert not node or [s for s in "abqu丧" if node.child(s)] == [
            s for s in "abqu丧" if wanted.child(s)
        ]
    boards = [["aab", "bqa", "uab"], [["ab", "a"], ["丧", "b"]]]
    points = ours.boggle_scores(boards, min_score=least)
    assert points.tolist() == theirs.boggle_scores(boards, min_score=least)


@pytest.mark.parametrize(("least", "count"), [(None, 3), (0, 2), (60, 1), (61, 0)])
def test_a_tile_game_allows_only_the_words_that_score_enough(least, count):
    words = Dictionary({"cat": 60, "cot": 0, "cut": -5})
    game = pickle.loads(pickle.dumps(TileGame(words, premiums=["..."], min_score=least)))
    assert [play.word for play in game.plays(["C.T"], "AOU")] == ["CAT", "COT", "CUT"][:count]
    assert words.boggle_scores([["aco", "utx"]], min_score=least).tolist() == [count]


@pytest.mark.parametrize(
    ("query", "text", "name"),
    [("complete", "", "by_score"), ("anagrams", "cat", "partial"), ("near", "ta", "swaps")],
)
def test_flags(query, text, name):
    ask = getattr(Dictionary({"at": 1, "cat": 2}), query)
    on, off = ask(text, **{name: True}), ask(text)
    assert on != off
    assert [ask(text, **{name: value}) for value in (1, np.True_, 0, False)] == [on, on, off, off]
    with pytest.raises(TypeError, match=f"{name} must be True or False, not 'no'"):
        ask(text, **{name: "no"})


def test_the_values_of_a_mapping_play_no_part_in_a_difference():
    assert list(Dictionary(["cat", "dog"], fold="case") - dict.fromkeys(["Cat"])) == ["dog"]
