"""Reads word lists as people keep them. docs/words.md gives the rules."""

import csv
import io
import itertools
import os
import re
from collections.abc import Iterator

from fastcore.runtime.checks import brief
from fastcore.runtime.files import StrPath, read_bytes
from fastcore.words import limits, storage

_SEPARATORS = "\t;,"  # In order of preference.
_MARKUP = re.compile(r'[\t;,"\0\ufeff]')
_QUOTED_WORD = re.compile(r'"((?:[^"]|"")*+)" *+(?:([\t;,])(.*))?', re.DOTALL)
# Spreadsheets write 50.0 or 50,00. Three zeros could as well mean thousands.
_SCORE = re.compile(r"([-+]?\d{1,30})(?:[.,]00?)?")
_NUMBER = re.compile(r"[-+]?\d[\d.,]*")
_THOUSANDS = re.compile(r"[^,]*\d,0\d\d")
_SPACED_SCORE = re.compile(r".* [-+]?\d+")
_TELLING_ROWS = 10  # So many entries that all end in a number are no coincidence.


class WordList:
    """The entries of a list file, read as they are asked for."""

    def __init__(self, path: StrPath, encoding: str) -> None:
        self._name = os.fspath(path)
        self._encoding = encoding
        self._data = read_bytes(path, limit=limits.MAX_LIST_BYTES)
        if self._data.startswith(storage.MAGIC):
            raise ValueError(f"{self._name}: is a compiled dictionary; use Dictionary.load")

    def items(self) -> Iterator[tuple[str, int]]:
        is_first_row = True
        unconfirmed_header = None
        self._refuse_spaced_scores()
        for number, line in self._lines():
            try:
                word, score = _split(line) if _MARKUP.search(line) else (line, "")
                if not (word or score) or (is_first_row and word == "sep="):  # As Excel writes.
                    continue
                if is_first_row and score and not any(map(str.isdigit, score)):
                    unconfirmed_header = None if "score" in score.lower() else (number, line)
                elif score:
                    unconfirmed_header = None
                    yield _checked(word), _parse_score(score)
                else:
                    yield _checked(word), limits.DEFAULT_SCORE
                is_first_row = False
            except ValueError as error:
                raise ValueError(f"{self._name}, line {number}: {error}") from None
        if unconfirmed_header:
            number, line = unconfirmed_header
            raise ValueError(
                f"{self._name}, line {number}: {brief(line)} may be a header or an entry, as no"
                " score follows; put # before a header, double quotes around an entry, and each"
                " word on its own line"
            )

    def _refuse_spaced_scores(self) -> None:
        """`catch 22` is an entry, but a list of nothing else has scores after spaces."""
        count = 0
        for count, (_, line) in enumerate(self._lines(), 1):
            is_spaced = _SPACED_SCORE.fullmatch(line) and not _MARKUP.search(line)
            if count > 1 and not is_spaced:  # The first row may be a header.
                return
        if count >= _TELLING_ROWS:
            number, line = next(itertools.islice(self._lines(), 1, None))
            raise ValueError(
                f"{self._name}, line {number}: {brief(line)} ends in a number, as do all that"
                " follow; put a semicolon, comma or tab before a score, or double quotes around"
                " an entry"
            )

    def _lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are neither blank nor comments, with their numbers."""
        try:
            for number, line in enumerate(io.TextIOWrapper(io.BytesIO(self._data), self._encoding)):
                line = line.lstrip("\ufeff").strip()  # Joined files have a BOM at each joint.
                if line and line[0] != "#":
                    yield number + 1, line
        except LookupError:
            raise ValueError(
                f"encoding must name a text encoding, such as 'cp1252', not {brief(self._encoding)}"
            ) from None
        except UnicodeError:
            raise ValueError(
                f"{self._name}, line {self._undecodable_line()}: is not {self._encoding} text;"
                " name the file's own with the encoding option, such as 'cp1252' or 'utf-16'"
            ) from None

    def _undecodable_line(self) -> int:
        try:
            self._data.decode(self._encoding)
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(self._encoding, "ignore")
            return before.count("\n") + before.count("\r") - before.count("\r\n") + 1
        return 1


def _split(line: str) -> tuple[str, str]:
    """The line's word, and the text of its score. Either may be empty."""
    if "\0" in line:
        raise ValueError("holds a NUL; if the file is UTF-16, say so with the encoding option")
    if quoted := _QUOTED_WORD.fullmatch(line):
        word, separator, rest = quoted[1].replace('""', '"'), quoted[2], quoted[3]
    elif line[0] == '"' and line.count('"') % 2:
        raise ValueError("its opening quote is never closed; keep each entry on one line")
    else:
        separator = _separator(line)
        if separator == "," and _THOUSANDS.fullmatch(line):
            raise ValueError(
                f"{brief(line)} may end in a score or in thousands; put double quotes around the"
                " word, and write its score without a comma or leading zeros"
            )
        word, _, rest = line.partition(separator)
        if separator == "\t" and word.rstrip().endswith((";", ",")):  # The tab only aligns scores.
            word = word.rstrip()[:-1]
    if not rest:
        return word.strip(), ""
    if separator not in rest:
        return word.strip(), rest.strip().strip('"')
    score, *notes = _fields(rest.lstrip("\t"), separator)
    if any(map(_NUMBER.fullmatch, notes)) or (not score and not word.strip() and any(notes)):
        raise ValueError(
            f"{brief(line)} has more columns than a word and a score; keep only those two, in that"
            " order, and put double quotes around a word that holds a separator"
        )
    return word.strip(), score


def _separator(line: str) -> str:
    """The one that a score follows, since a word or a note may hold the others."""
    marks = [mark for mark in _SEPARATORS if mark in line] or ["\n"]
    for mark in marks if len(marks) > 1 else ():
        score = _fields(line.partition(mark)[2].lstrip("\t"), mark)[0]
        if not score or _NUMBER.fullmatch(score):
            return mark
    return marks[0]


def _fields(text: str, separator: str) -> list[str]:
    try:
        row = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f"{error}; put each word on its own line") from None
    return [field.strip() for field in row] or [""]


def _checked(word: str) -> str:
    if not word:
        raise ValueError("has no word in its first column; add one, or remove the line")
    if len(word) > limits.MAX_WORD_LENGTH:
        raise ValueError(
            f"{brief(word)} has more than the limit of {limits.MAX_WORD_LENGTH:,} letters;"
            " put each word on its own line"
        )
    return word


def _parse_score(text: str) -> int:
    number = _SCORE.fullmatch(text)
    if number is None:
        raise ValueError(
            f"the score {brief(text)} is not a plain whole number; write the word and then its"
            " score, with double quotes around a word that holds a separator and # before a title"
        )
    score = int(number[1])
    if abs(score) > limits.MAX_SCORE:
        raise ValueError(f"the score {score:,} is beyond the limit of ±{limits.MAX_SCORE:,}")
    return score
