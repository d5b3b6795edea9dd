"""The languages whose alphabets we know, and their capitals."""

import re
import unicodedata

from fastcore.runtime.checks import brief

DOTLESS_I = "\N{LATIN SMALL LETTER DOTLESS I}"
_LATIN = "abcdefghijklmnopqrstuvwxyz"
_CROATIAN = "abcčćdđefghijklmnopqrsštuvwxyzž"

# Each is in its own order. A Latin one has all of a to z, since foreign words use them.
ALPHABETS = {
    **dict.fromkeys(("en", "fr", "it", "nl", "pt"), _LATIN),
    **dict.fromkeys(("da", "nb", "nn", "no"), _LATIN + "æøå"),
    **dict.fromkeys(("fi", "sv"), _LATIN + "åäö"),
    **dict.fromkeys(("es", "eu", "gl"), "abcdefghijklmnñopqrstuvwxyz"),
    **dict.fromkeys(("bs", "hr"), _CROATIAN),
    "az": "abcçdeəfgğhxıijkqlmnoöprsştuüvwyz",
    "bg": "абвгдежзийклмнопрстуфхцчшщъьюя",
    "ca": "abcçdefghijklmnopqrstuvwxyz",
    "cs": "aábcčdďeéěfghiíjklmnňoópqrřsštťuúůvwxyýzž",
    "de": "aäbcdefghijklmnoöpqrstuüvwxyz",
    "el": "αβγδεζηθικλμνξοπρστυφχψω",
    "eo": "abcĉdefgĝhĥijĵklmnopqrsŝtuŭvwxyz",
    "et": "abcdefghijklmnopqrsšzžtuvwõäöüxy",
    "hu": "aábcdeéfghiíjklmnoóöőpqrstuúüűvwxyz",
    "is": "aábcdðeéfghiíjklmnoópqrstuúvwxyýzþæö",
    "lt": "aąbcčdeęėfghiįyjklmnopqrsštuųūvwxzž",
    "lv": "aābcčdeēfgģhiījkķlļmnņopqrsštuūvwxyzž",
    "pl": "aąbcćdeęfghijklłmnńoópqrsśtuvwxyzźż",
    "ro": "aăâbcdefghiîjklmnopqrsștțuvwxyz",
    "ru": "абвгдежзийклмнопрстуфхцчшщъыьэюя",
    "sk": "aáäbcčdďeéfghiíjklĺľmnňoóôpqrŕsštťuúvwxyýzž",
    "sl": "abcčdefghijklmnopqrsštuvwxyzž",
    "tr": "abcçdefgğhıijklmnoöpqrsştuüvwxyz",
    "uk": "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя",
}

_TAG = re.compile(r"([a-z]{2})(?:[-_][a-z0-9]{2,8}){0,3}", re.IGNORECASE | re.ASCII)


def check_language(language: object) -> str | None:
    """Its code. A region makes no difference, so `es-MX` and `es_ES` are `es`."""
    if language is None:
        return None
    if not isinstance(language, str):
        raise TypeError(f"language must be a str such as 'es', or None, not {brief(language)}")
    tag = _TAG.fullmatch(language)
    if not tag or tag[1].lower() not in ALPHABETS:
        raise ValueError(
            f"language must be one of {', '.join(sorted(ALPHABETS))}, not {brief(language)};"
            " for another, fold='case' keeps every accent"
        )
    return tag[1].lower()


def has_dotless_i(language: str | None) -> bool:
    """Whether İ is the capital of i, and I that of ı."""
    return language is not None and DOTLESS_I in ALPHABETS[language]


def pair_the_is(text: str) -> str:
    """Makes İ and I small as Turkish does. `str.lower` may have left the first as i and a dot."""
    for dotted in ("İ", "I\N{COMBINING DOT ABOVE}", "i\N{COMBINING DOT ABOVE}"):
        text = text.replace(dotted, "i")
    return text.replace("I", DOTLESS_I)


def small(text: str, language: str | None) -> str:
    """In lower case, letter by letter: a cell's Σ is σ wherever it stands."""
    return "".join(map(str.lower, pair_the_is(text) if has_dotless_i(language) else text))


def capital(text: str, language: str | None) -> str:
    """In capitals, but for a letter that would not turn back, as with `ß`."""
    pairs = {"i": "İ", DOTLESS_I: "I"} if has_dotless_i(language) else {}
    return "".join(
        pairs.get(char) or (char.upper() if char.upper().lower() == char else char) for char in text
    )


def printed(text: str, language: str | None) -> str:
    """In capitals that need not turn back. Greek ones have no final sigma, and no stress mark."""
    if language == "el":
        parts = unicodedata.normalize("NFD", text).replace("\N{COMBINING ACUTE ACCENT}", "")
        text = unicodedata.normalize("NFC", parts)
    return capital(text.replace("ς", "σ"), language)
