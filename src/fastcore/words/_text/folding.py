"""Folds the spellings of a word into one key."""

import functools
import re
import unicodedata

FOLDS = ("case", "letters")

# Unicode takes no stroke off a letter and splits no vowel ligature, but their names say how to.
_LATIN_BASE = re.compile(r"LATIN SMALL (?:LETTER|LIGATURE) (?:DOTLESS )?([A-Z]|AE|OE)(?: WITH .*)?")


def fold_text(text: str, fold: str | None) -> str:
    if fold is None:
        return text
    if text.isascii():
        text = text.lower()
        return text if fold == "case" or text.isalnum() else "".join(filter(str.isalnum, text))
    decomposed = unicodedata.normalize("NFD", unicodedata.normalize("NFD", text).casefold())
    return unicodedata.normalize("NFC", decomposed if fold == "case" else _letters(decomposed))


def _letters(decomposed: str) -> str:
    """Only the letters and digits. Outside Latin, marks are part of their letter, and stay."""
    kept = []
    keeps_marks = False
    for char in decomposed:
        category = unicodedata.category(char)
        if category[0] == "L":
            spelling, keeps_marks = _plain(char)
            kept.append(spelling)
        elif category[0] != "M":
            keeps_marks = False
            if category == "Nd":
                kept.append(char)
        elif keeps_marks:
            kept.append(char)
    return "".join(kept)


@functools.lru_cache(maxsize=1 << 14)
def _plain(letter: str) -> tuple[str, bool]:
    """The letter without its stroke or ligature, and whether marks on it stay."""
    name = unicodedata.name(letter, "")
    if base := _LATIN_BASE.fullmatch(name):
        return base[1].lower(), False
    return letter, "LATIN" not in name
