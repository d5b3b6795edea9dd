"""Settles the rows of a list that can be read in two ways, by what the other rows show.

`entry;rating` is a header and `hello, world` is none. `747,100` has a score, or is a number.
`Pets` may be a word or a title, and `total;130` an entry or a sum.
"""

import re

from fastcore.runtime.checks import brief
from fastcore.words._lists.shapes import Line, LineError

_THOUSANDS = re.compile(r"(?:[^,]*[^\w,])?[1-9]\d{0,2},\d{3}")
_DECIMAL = re.compile(r"[-+]?\d+,\d+")
_WORD_LABEL = re.compile(
    "answers?|entry|entries|fill|headword|item|key|lemma|name|ngram|phrase|spelling|term|text|token"
    "|words?|mots?|ord|palabra|palavra|parola|słowo|woord|wort|слово"
)
_SCORE_LABEL = re.compile(
    "counts?|freq|frequency|grade|n|occurrences|points|priority|quality|rank|rating|scores?|value"
    "|weight|anzahl|frecuencia|fréquence|frequenz|häufigkeit|pontos|punkte|punten|punteggio|puntos"
    "|puntuación|wert|частота"
)
_MISSING_SCORES = frozenset(["", "n a", "na", "nan", "none", "null", "tbd"])
_NO_NUMBER = re.compile(r"[-+]?(?:inf|infinity|∞)|true|false|nil|undefined|error", re.IGNORECASE)
_TOTAL_LABEL = re.compile(
    "totals?|subtotal|sum|totaal|totale|totalt|gesamt|gesamtergebnis|gesamtsumme|summe|soma|somma"
    "|somme|suma|summa|razem|toplam|итог|итого|всего|сумма"
)
_LETTERS = re.compile(r"[^\W\d_]+")
_LONGEST_LABEL = 3  # Words.
_LONGEST_TITLE = 3  # Rows.
_FEWEST_SCORES = 2  # One scored row shows no total below it.


def is_failed_score(text: str) -> bool:
    """Whether a program wrote this for want of a number, as with `inf` or `#REF!`."""
    is_error = text.startswith("#") and text.isupper() and " " not in text
    return is_error or bool(_NO_NUMBER.fullmatch(text))


class Doubts:
    """The rows that can be read in two ways, and what the other rows say about them."""

    def __init__(self) -> None:
        self.heeds_bare_words = True
        """False while one more row of just a word would change nothing here."""
        self._has_bare_words = False
        self._title: list[Line] = []  # The first few rows, while they alone have no score.
        self._last_entry: tuple[Line, str, int] | None = None  # The last row, if it has a score.
        self._scores = self._sum = 0
        self._is_empty = True
        self._has_comma_scores = False
        self._has_other_scores = False
        self._header: Line | None = None
        self._header_gap = ""  # What the first scored row must have. If empty, any will do.
        self._thousands: Line | None = None
        self._decimal: Line | None = None

    def note_bare_word(self, line: Line, separator: str) -> None:
        goes_on = 0 < len(self._title) < _LONGEST_TITLE and not self._scores
        self._title = [*self._title, line] if self._is_empty or goes_on else []
        self._is_empty, self._last_entry = False, None
        self._has_bare_words |= separator != ","
        self.heeds_bare_words = bool(self._title) or not self._has_bare_words

    def note_header(self, line: Line, word: str, separator: str, score: str) -> None:
        gap, self._is_empty = _gap(line[1], word, separator), False
        if _names_columns(word, score):
            self._has_comma_scores = separator == ","
            if gap == ", " and not (_is_label(word, _WORD_LABEL) and score.lower() == "score"):
                self._header = line  # `name, rank` is a phrase too, unless scores follow.
            return
        if _SCORE_LABEL.fullmatch(word.lower()) and _WORD_LABEL.fullmatch(score.lower()):
            raise LineError(line[0], f"{brief(line[1])} has the score first; swap the columns")
        is_like_a_phrase = separator == "," and line[1][0] != '"'
        if not _could_be_header(word, score, is_like_a_phrase=is_like_a_phrase):
            raise _doubtful_header(line)
        self._header, self._header_gap = line, gap

    def note_score(self, line: Line, word: str, separator: str, score: str) -> None:
        text, self._is_empty = line[1], False
        if self._title and not self._scores and not score.isdigit() and _names_columns(word, score):
            number, title = self._title[0]
            raise LineError(number, f"{brief(title)} stands above the header; put # before it")
        if self._header:
            if self._header_gap not in ("", _gap(text, word, separator)):
                raise _doubtful_header(self._header)
            self._header, self._has_comma_scores = None, separator == ","
        if separator != ",":
            self._has_other_scores = True
        elif word[-1:].isdigit() and _THOUSANDS.fullmatch(text):
            self._thousands = self._thousands or line
        elif word[-1:].isdigit() and _DECIMAL.fullmatch(text):
            self._decimal = self._decimal or line
        else:
            self._has_comma_scores = True

    def add_to_total(self, line: Line, word: str, score: int) -> None:
        self._scores += 1
        self._sum += score
        self._last_entry, self.heeds_bare_words = (line, word, score), True

    def settle(self) -> None:
        """Raise LineError for a row that is still in doubt at the end."""
        if self._header:
            raise _doubtful_header(self._header)
        is_mixed = self._has_bare_words or self._has_other_scores
        if self._thousands and (is_mixed or not self._has_comma_scores):
            raise _doubtful_number(self._thousands, "thousands")
        if self._decimal and is_mixed and not self._has_comma_scores:
            raise _doubtful_number(self._decimal, "decimals")
        if self._title and self._scores > len(self._title):
            number, text = self._title[0]
            raise LineError(
                number,
                f"{brief(text)} may be a title, as only the rows at the top have no score;"
                " put # before each row of a title, or give each word its score",
            )
        if self._last_entry and self._scores > _FEWEST_SCORES:
            (number, text), word, score = self._last_entry
            if score and score == self._sum - score and _is_label(word, _TOTAL_LABEL):
                raise LineError(
                    number,
                    f"{brief(text)} may be a total, as it scores the sum of the other rows;"
                    " put # before a total, or move a word further up",
                )


def _gap(text: str, word: str, separator: str) -> str:
    """The row's separator, with a space if one follows it."""
    after = text.find(separator, len(word)) + 1
    return separator + " " * text.startswith(" ", after)


def _doubtful_header(line: Line) -> LineError:
    return LineError(
        line[0],
        f"{brief(line[1])} may be a header or an entry; put # before a header, double quotes"
        " around an entry, and each word on its own line",
    )


def _doubtful_number(line: Line, part: str) -> LineError:
    return LineError(
        line[0],
        f"{brief(line[1])} may end in a score or in {part}; put double quotes around the word",
    )


def _names_columns(word: str, score: str) -> bool:
    is_labelled = _is_label(word, _WORD_LABEL) and _is_label(score, _SCORE_LABEL)
    return is_labelled or score.lower() == "score"


def _could_be_header(word: str, score: str, *, is_like_a_phrase: bool) -> bool:
    """Whether it is one if the scored rows are split as it is. A phrase needs a known name."""
    if " ".join(_LETTERS.findall(score.lower())) in _MISSING_SCORES:
        return False
    is_labelled = bool(_WORD_LABEL.fullmatch(word.lower())) or _is_label(score, _SCORE_LABEL)
    return is_labelled or not is_like_a_phrase


def _is_label(text: str, label: re.Pattern[str]) -> bool:
    parts = _LETTERS.findall(text.lower())
    return len(parts) <= _LONGEST_LABEL and any(map(label.fullmatch, parts))
