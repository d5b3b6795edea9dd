"""Every query gives what the linear scan gives, in alphabets of one to four digits a letter."""

import functools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore.words import Dictionary
from pyref.words.dictionary import Dictionary as Reference

CJK = "".join(map(chr, range(0x4E00, 0x4E00 + 40_000)))
MIN_SCORES = [None, None, 0, 50, 301]
ALPHABETS = {
    "two letters": "ab",
    "syntax": "a\0?*[]\\^-\n",
    "32 letters": "abcdefghijklmnopqrstuvwxyz012345",
    "33 letters": "абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
    "all widths": "abcxyzABC'éÿĀ\ud800\udc00\uffff\U0001f600\U0010ffff" + CJK[:60],
    "3000 letters": CJK[:3000],
}


@functools.cache
def pair(name):
    """Words are variations on a few stems, so that queries have many answers in any alphabet."""
    alphabet, rng = ALPHABETS[name], random.Random(name)
    words = [rng.choices(alphabet, k=length) for length in (0, 1, 2, 3, 4, 5, 7, 14, 15, 16, 31)]
    for _ in range(150):
        words.append(vary(rng.choice(words), alphabet, rng))
    # Letters that are common here get a digit of their own, and the others fall into groups.
    words += [[letter] for letter in alphabet[:1200]]
    scores = {"".join(word): rng.choice([-5, 0, 50, 50, 300]) for word in words}
    return Dictionary(scores), Reference(scores), ["".join(word) for word in words[:161]]


def vary(word, alphabet, rng):
    word = list(word)
    start = rng.randint(0, len(word))
    letters = word if word and rng.random() < 0.6 else alphabet
    word[start : start + rng.randint(0, 1)] = rng.choices(letters, k=rng.randint(0, 2))
    return word


def escape(text):
    return "".join("\\" + char if char in "?*[]\\^-" else char for char in text)


def pattern_for(word, alphabet, rng, stars):
    def members(letter):
        low, high = sorted(rng.choices(alphabet, k=2))
        return escape(letter) + rng.choice(["", escape(low), f"{escape(low)}-{escape(high)}"])

    forms = [
        escape,
        escape,
        lambda letter: "?",
        lambda letter: f"[{members(letter)}]",
        lambda letter: f"[^{members(rng.choice(alphabet))}]",
        lambda letter: "*" if stars else "?",
    ]
    return "".join(rng.choice(forms)(letter) for letter in word) + "*" * rng.randint(0, stars)


@pytest.fixture(params=ALPHABETS)
def case(request):
    """Yields ours, the reference, and 40 seeded queries near the words, each with a generator."""
    ours, reference, words = pair(request.param)
    alphabet, rng = ALPHABETS[request.param] + "~", random.Random(request.node.name)
    queries = ["".join(vary(rng.choice(words), alphabet, rng)) for _ in range(40)]
    return ours, reference, ["", *queries], alphabet, rng


def test_membership_and_scores(case):
    ours, reference, queries, _, _ = case
    assert list(ours.items()) == list(reference.scores.items())
    assert len(ours) == len(reference)
    assert all(ours.score(word) == reference.score(word) and word in ours for word in reference)
    assert [word in ours for word in queries] == [word in reference for word in queries]


def test_complete(case):
    ours, reference, queries, _, rng = case
    for word in queries:
        prefix = word[: rng.randint(0, 3)]
        for limit in (None, 0, 1, 5):
            for by_score in (False, True):
                options = {
                    "limit": limit,
                    "by_score": by_score,
                    "min_score": rng.choice(MIN_SCORES),
                }
                assert ours.complete(prefix, **options) == reference.complete(prefix, **options)


@pytest.mark.parametrize("stars", [0, 1])
def test_match_and_count(isa, case, stars):
    ours, reference, queries, alphabet, rng = case
    for word in queries:
        pattern = pattern_for(word[:9] if stars else word, alphabet, rng, stars)
        require = "".join(rng.sample(word, min(len(word), 2)))
        for options in ({}, {"min_score": -5}, {"min_score": 50}, {"require": require}):
            expected = reference.match(pattern, **options)
            assert ours.match(pattern, **options) == expected
            assert ours.count(pattern, **options) == len(expected)


@pytest.mark.parametrize("partial", [False, True])
def test_anagrams(case, partial):
    ours, reference, queries, _, rng = case
    for word in queries[:20]:
        tiles = ["?" if rng.random() < 0.25 else escape(letter) for letter in word]
        rack = "".join(rng.sample(tiles, len(tiles)))
        options = {"partial": partial, "min_score": rng.choice(MIN_SCORES)}
        assert ours.anagrams(rack, **options) == reference.anagrams(rack, **options)


@pytest.mark.parametrize("distance", [0, 1, 2, 3, 12, 30])
def test_near(case, distance):
    ours, reference, queries, _, _ = case
    for word, least in zip(queries[distance:], MIN_SCORES[:4], strict=False):
        options = {"distance": distance, "min_score": least}
        assert ours.near(word, **options) == reference.near(word, **options)


def test_boggle(case):
    ours, reference, queries, _, rng = case
    for word in queries[1:12]:
        tiles = [*(word[:5] or "~"), word[:2], ""]
        width = rng.randint(1, 4)
        rows = [rng.choices(tiles, k=width) for _ in range(rng.randint(1, 3))]
        options = {"min_length": rng.randint(0, 3), "min_score": rng.choice(MIN_SCORES)}
        assert ours.boggle(rows, **options) == reference.boggle(rows, **options)


def test_a_saved_dictionary_is_the_same(case):
    ours, reference, _, _, _ = case
    copy = Dictionary.from_bytes(ours.to_bytes())
    assert list(copy.items()) == list(reference.scores.items())
    assert copy.to_bytes() == ours.to_bytes()


FOLDS = st.sampled_from([None, "case", "letters"])
AWKWARD = st.text("aAbeEé\u0301ßøŒİ 1'-\0йΣς", max_size=5)
SCORES = st.integers(-(2**53), 2**53) | st.integers(-130, 130)


@settings(max_examples=100)
@given(st.dictionaries(AWKWARD | st.text(), SCORES), AWKWARD, FOLDS)
def test_any_words_under_any_fold(scores, query, fold):
    ours, reference = Dictionary(scores, fold=fold), Reference(scores, fold=fold)
    assert list(ours.items()) == list(reference.scores.items())
    assert all(word in ours and ours.score(word) == reference.score(word) for word in scores)
    assert (query in ours) == (query in reference)
    assert ours.complete(query[:1], by_score=True) == reference.complete(query[:1], by_score=True)
    assert ours.near(query, 2) == reference.near(query, 2)
    plain = ["\\" + char for char in query]
    rack = f"?{''.join(plain)}?"
    assert ours.anagrams(rack, partial=True) == reference.anagrams(rack, partial=True)
    require = query[1:2].strip("-\0")
    for pattern in ("".join([*plain[:1], "*"]), "".join(["?", *plain[1:]]), "[A-E']*", "[^É]?"):
        assert ours.match(pattern, require=require) == reference.match(pattern, require=require)


@settings(max_examples=100)
@given(st.lists(st.text("abc", max_size=7)), st.text("abc?*", max_size=7), st.integers(0, 4))
def test_small_dense_lists(words, pattern, distance):
    ours, reference = Dictionary(words), Reference(words)
    rack = pattern.replace("*", "")
    assert list(ours) == list(reference)
    assert ours.match(pattern) == reference.match(pattern)
    assert ours.anagrams(rack) == reference.anagrams(rack)
    assert ours.near(rack, distance) == reference.near(rack, distance)


@pytest.mark.parametrize("length", [62, 63, 64, 65, 127, 128, 130])
def test_words_and_patterns_on_both_sides_of_a_machine_word(length):
    rng = random.Random(length)
    stem = rng.choices("ab", k=length)
    words = ["".join(vary(vary(stem, "ab", rng), "ab", rng)) for _ in range(6)] + ["".join(stem)]
    ours, reference = Dictionary(words), Reference(words)
    word = words[-1]
    for pattern in (word + "*", "*" + word[1:], f"{word[:30]}*{word[31:]}", "?" * length):
        assert ours.match(pattern) == reference.match(pattern) != []
    assert ours.near(word, 2) == reference.near(word, 2)


@pytest.mark.parametrize("count", [63, 64, 65, 256 * 64, 256 * 64 + 1])
def test_word_counts_on_both_sides_of_a_block_and_a_strip(isa, count):
    words = [f"{number:05}" for number in range(count)]
    ours, reference = Dictionary(reversed(words)), Reference(words)
    for pattern in ("?????", "???[^0-7]?", "????4"):
        assert ours.match(pattern) == reference.match(pattern)


def test_letters_of_five_digits():
    words = [*CJK, *(CJK[start : start + 3] for start in range(0, len(CJK), 997))]
    ours = Dictionary(words)
    assert list(ours) == sorted(set(words))
    assert ours.match(f"?{CJK[39_881]}*") == [CJK[39_880:39_883]]
    assert list(Dictionary.from_bytes(ours.to_bytes())) == list(ours)


def test_near_with_swaps(case):
    ours, reference, queries, _, rng = case
    for query in queries[:16]:
        letters = list(query)
        for at in rng.choices(range(len(query) + 1), k=rng.randint(1, 2)):
            letters[at : at + 2] = reversed(letters[at : at + 2])
        typo, distance = "".join(letters), rng.choice([0, 1, 1, 2, 2, 3, 30])
        assert ours.near(typo, distance, swaps=True) == reference.near(typo, distance, swaps=True)


def test_a_swapped_pair_takes_no_other_edit():
    words = Dictionary(["the", "abc"])
    assert (words.near("teh"), words.near("teh", swaps=True)) == ([], ["the"])
    assert words.near("ca", 2, swaps=True) == []


def test_nodes(case):
    ours, reference, queries, alphabet, rng = case

    def seen(node):
        return node and (node.is_word, node.letters)

    for query in queries:
        prefix = query[: rng.randint(0, len(query))]
        node, expected = ours.node(prefix), reference.node(prefix)
        assert seen(node) == seen(expected)
        for letter in expected.letters[-3:] + rng.choice(alphabet) if expected else "":
            assert seen(node.child(letter)) == seen(expected.child(letter))


def test_nodes_fold_and_outlive_their_dictionary():
    node = Dictionary(["Straße", "été"], fold="letters").node("STRA")
    assert node.child("ß").child("É").is_word
    assert node.child("-") is Dictionary([]).node() is None
    with pytest.raises(ValueError, match="one character"):
        node.child("ss")
    with pytest.raises(TypeError, match="must be a str"):
        node.child(115)
