"""A search does not lose a sign to folding."""

import re

import pytest

from fastcore.words import Dictionary

WORDS = Dictionary(["act", "cat", "cats", "ct", "ice cream", "St. Louis"], fold="letters")
SIGNS = "_.%#@+|^$=~(){}]<>\0²…•□\uff1f\uff3f"


@pytest.mark.parametrize("sign", SIGNS)
@pytest.mark.parametrize("query", [WORDS.match, WORDS.count, WORDS.anagrams])
def test_a_sign_in_a_pattern_or_rack_is_refused(query, sign):
    with pytest.raises(ValueError, match=rf"{re.escape(repr(sign))}, at column 4 .* write \?"):
        query(f"cat{sign}")
    assert query(f"cat\\{sign}") == query("cat")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: WORDS.anagrams("cat*"), r"'\*', at column 4 .* write \?"),
        (lambda: WORDS.anagrams("?[ac]t", partial=True), r"'\[', at column 2"),
        (lambda: WORDS.anagrams("cat-"), "'-', at column 4"),
        (lambda: WORDS.match("-at"), "'-', at column 1"),
        (lambda: WORDS.match("c--s"), "'-', at column 2"),
        (lambda: WORDS.match("c[a_]t"), "'_', at column 4"),
        (lambda: WORDS.match("*", require="a?"), r"'\?', .* require only letters"),
        (lambda: WORDS.count("*", require="^a"), r"'\^', .* require only letters"),
        (lambda: WORDS.complete("c?t"), r"'\?', .* use match"),
        (lambda: WORDS.complete("*t"), r"'\*', .* use match"),
        (lambda: WORDS.near("cat_"), "'_', .* use match"),
        (lambda: WORDS.boggle([["c", "a_"]]), "'_', .* row 1, column 2"),
    ],
)
def test_every_search_names_what_it_would_drop(call, message):
    with pytest.raises(ValueError, match=f"no word holds {message}"):
        call()


def test_the_punctuation_of_a_phrase_is_folded():
    assert WORDS.match("Ice-cr?am!") == WORDS.match("“ice *”") == ["icecream"]
    assert WORDS.anagrams("c, a, t's") == WORDS.match("*", require="a, s") == ["cats"]
    assert WORDS.complete("St. L") == WORDS.near("St. Luis") == ["stlouis"]
    assert "Cat?" in WORDS


@pytest.mark.parametrize("fold", [None, "case"])
def test_other_folds_keep_signs_as_letters(fold):
    words = Dictionary(["cat", "cat_", "cats"], fold=fold)
    assert words.match("cat_") == words.anagrams("_tac") == words.complete("cat_") == ["cat_"]
