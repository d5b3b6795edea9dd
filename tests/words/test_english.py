"""The bundled list. Which words are offensive is model-labelled."""

import string

import pytest

from fastcore.words import Dictionary

ENGLISH = Dictionary.english()


def test_what_the_list_holds():
    assert ENGLISH is Dictionary.english()
    assert (ENGLISH.alphabet, ENGLISH.fold) == (string.ascii_lowercase, "letters")
    assert len(ENGLISH) > 200_000
    by_rarity = [ENGLISH.score(word) for word in ("house", "zebra", "quince", "housel")]
    assert by_rarity == sorted(set(by_rarity), reverse=True)
    assert all(word in ENGLISH for word in ("Café", "colour", "color"))


@pytest.mark.parametrize(
    "words",
    [
        "wogs jewed blackamoor papists palefaces squawmen gypped woofter sissiest miscegenists",
        "shit sluts bullshitting shagged pimping shtupped arsing",
        "molester molesters molestation rapists pederasty incestuous jailbait ravishers groper",
        "lynch lynched lynches lynching lynchings lyncher pogroms genocide",
        "pedophile paedophile paedophiles paedophilia sodomized sodomised paederastic",
    ],
    ids=["slurs", "obscenities", "sexual violence", "racial violence", "both spellings"],
)
def test_offensive_words_score_0(words):
    assert [word for word in words.split() if ENGLISH.score(word) != 0] == []


@pytest.mark.parametrize(
    "words",
    [
        "jew jews mongol mongols christian catholic protestant quaker gentile roma turk swede",
        "grape drapes therapist rapeseed lynchet unmolested mishit cocktail raccoon snigger",
        "assess spiced spices japes cocked damning hunkier rapped titter",
        "gay lesbians pawn poop weenie",
    ],
    ids=["peoples and faiths", "holding one", "like a form of one", "in profanity lists"],
)
def test_innocent_words_do_not(words):
    assert [word for word in words.split() if ENGLISH.score(word) <= 0] == []


def test_a_plural_goes_with_its_singular():
    apart = [
        word + "s"
        for word, score in ENGLISH.items()
        if word + "s" in ENGLISH and (score == 0) != (ENGLISH.score(word + "s") == 0)
    ]
    assert apart == ["anus", "ass", "assess", "penis", "piss", "testes"]  # Not their plurals.
