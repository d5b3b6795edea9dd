"""Reads word lists as people keep them. docs/reference/word-lists.md gives the rules."""

import csv
import io
import os
import re
from collections.abc import Iterator

from fastcore.runtime.checks import brief
from fastcore.runtime.files import StrPath, read_bytes
from fastcore.words._lists.doubts import Doubts, is_failed_score
from fastcore.words._lists.shapes import Line, LineError, refuse_other_formats, unfenced
from fastcore.words._trie import limits, storage

_SEPARATORS = "\t;,"  # In order of preference.
_MARKUP = re.compile(r'[\t;,"\0\ufeff]')
_QUOTED_WORD = re.compile(r'"((?:[^"]|"")*+)" *+(?:([\t;,])(.*))?', re.DOTALL)
# Spreadsheets write 50.0 or 50,00. Three zeros could as well mean thousands.
_SCORE = re.compile(r"([-+]?\d{1,30})(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"([-+]?\d)[.,](\d{1,30})[eE]\+(\d\d)")
_NUMBER = re.compile(r"[-+]?\d[\d.,]*")
# What a spreadsheet shows for a failed formula. In the first column it looks like a comment.
_FAILED_WORD = re.compile(
    r"(#(?:(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR|BEZUG|WERT|VALEUR|¡REF|¡VALOR)!"
    r"|(?:NAME|NOM|¿NOMBRE)\?|N/[AD]|NV)) *(?:[\t;,]|$)"
)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # How .xlsx, .ods and .xls files start.
_PADDED_THOUSANDS = re.compile(r"[^,]*\d,0\d\d")


class WordList:
    """The entries of a list file, read as they are asked for."""

    def __init__(self, path: StrPath, encoding: str) -> None:
        self._name = os.fspath(path)
        self._encoding = encoding
        self._data = read_bytes(path, limit=limits.MAX_LIST_BYTES)
        if self._data.startswith(storage.MAGIC):
            raise ValueError(f"{self._name}: is a compiled dictionary; use Dictionary.load")
        if self._data.startswith(_WORKBOOKS):
            raise ValueError(
                f"{self._name}: is a workbook, a document or a zip archive, and not text;"
                " save the list in it as CSV or as plain text"
            )

    def items(self) -> Iterator[tuple[str, int]]:
        try:
            refuse_other_formats(lambda: unfenced(self._lines()), self._name)
            yield from _entries(unfenced(self._lines()))
        except LineError as error:
            raise ValueError(f"{self._name}, {error}") from None

    def _lines(self) -> Iterator[Line]:
        """The lines that are neither blank nor comments, with their numbers."""
        try:
            for number, line in enumerate(io.TextIOWrapper(io.BytesIO(self._data), self._encoding)):
                # DOS ends a file with 0x1A. Joined files have that, or a BOM, at each joint.
                line = line.strip("\ufeff\x1a\n").strip()
                if line and line[0] != "#":
                    yield number + 1, line
                elif failed := _FAILED_WORD.match(line):
                    raise LineError(
                        number + 1,
                        f"{brief(failed[1])} is a spreadsheet's error, where a word should be;"
                        " mend that cell, or remove the line",
                    )
        except LookupError:
            raise ValueError(
                f"encoding must name a text encoding, such as 'cp1252', not {brief(self._encoding)}"
            ) from None
        except UnicodeError:
            raise LineError(
                self._undecodable_line(),
                f"is not {self._encoding} text;"
                " name the file's own with the encoding option, such as 'cp1252' or 'utf-16'",
            ) from None

    def _undecodable_line(self) -> int:
        try:
            self._data.decode(self._encoding)
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(self._encoding, "ignore")
            return before.count("\n") + before.count("\r") - before.count("\r\n") + 1
        return 1


def _entries(lines: Iterator[Line]) -> Iterator[tuple[str, int]]:
    doubts = Doubts()
    is_first_row = True
    for line in lines:
        number, text = line
        if text.isalpha() and len(text) <= limits.MAX_WORD_LENGTH:  # Most rows of most lists.
            if doubts.heeds_bare_words:
                doubts.note_bare_word(line, "")
            is_first_row = False
            yield text, limits.DEFAULT_SCORE
            continue
        if text[-1].isdigit() and (plain := _split_plain(text)):  # 1.5× as fast for a scored list.
            word, separator, score = plain
            entry, is_first_row = (word, int(score)), False
            doubts.note_score(line, word, separator, score)
            doubts.add_to_total(line, *entry)
            yield entry
            continue
        try:
            word, separator, score = _split(text) if _MARKUP.search(text) else (text, "", "")
            if not (word or score) or (is_first_row and word == "sep="):  # As Excel writes.
                continue
            if not score:
                if doubts.heeds_bare_words:
                    doubts.note_bare_word(line, separator)
                yield _checked(word), limits.DEFAULT_SCORE
            elif is_first_row and not (any(map(str.isdigit, score)) or is_failed_score(score)):
                doubts.note_header(line, word, separator, score)
            else:
                doubts.note_score(line, word, separator, score)
                entry = _checked(word), _parse_score(score)
                doubts.add_to_total(line, *entry)
                yield entry
            is_first_row = False
        except LineError:
            raise
        except ValueError as error:
            raise LineError(number, error) from None
    doubts.settle()


def _split_plain(line: str) -> tuple[str, str, str] | None:
    """`_split` for a row of letters and a score of a few digits, which needs no other check."""
    start = line.rstrip("0123456789")
    word, separator, score = start[:-1], start[-1:], line[len(start) :]
    is_short = len(word) <= limits.MAX_WORD_LENGTH and 0 < len(score) < 16
    is_plain = is_short and separator in _SEPARATORS and word.isalpha()
    return (word, separator, score) if is_plain else None


def _split(line: str) -> tuple[str, str, str]:
    """The line's word, its separator, and the text of its score. Any may be empty."""
    if "\0" in line:
        raise ValueError("holds a NUL; if the file is UTF-16, say so with the encoding option")
    if quoted := _QUOTED_WORD.fullmatch(line):
        word, separator, rest = quoted[1].replace('""', '"'), quoted[2] or "", quoted[3]
    elif line[0] == '"' and line.count('"') % 2:
        raise ValueError("its opening quote is never closed; keep each entry on one line")
    else:
        separator = _separator(line)
        if separator == "," and _PADDED_THOUSANDS.fullmatch(line):
            raise ValueError(
                f"{brief(line)} may end in a score or in thousands; put double quotes around the"
                " word, and write its score without a comma or leading zeros"
            )
        word, _, rest = line.partition(separator)
        if separator == "\t" and word.rstrip().endswith((";", ",")):  # The tab only aligns scores.
            word = word.rstrip()[:-1]
    if not rest:
        return word.strip(), separator, ""
    if separator not in rest:
        return word.strip(), separator, rest.strip().strip('"')
    score, *notes = _fields(rest.lstrip("\t"), separator)
    if any(map(_NUMBER.fullmatch, notes)) or (not score and not word.strip() and any(notes)):
        raise ValueError(
            f"{brief(line)} has more columns than a word and a score; keep only those two, in that"
            " order, and put double quotes around a word that holds a separator"
        )
    return word.strip(), separator, score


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
        raise ValueError(
            "has no word in its first column; add one, or remove the line or an empty column"
        )
    if len(word) > limits.MAX_WORD_LENGTH:
        raise ValueError(
            f"{brief(word)} has more than the limit of {limits.MAX_WORD_LENGTH:,} letters;"
            " put each word on its own line"
        )
    return word


def _parse_score(text: str) -> int:
    number = _SCORE.fullmatch(text) or _SCORE.fullmatch(_without_exponent(text))
    if number is None and is_failed_score(text):
        raise ValueError(f"the score {brief(text)} is not a whole number; write one, or remove it")
    if number is None:
        raise ValueError(
            f"the score {brief(text)} is not a plain whole number; write the word and then its"
            " score, with double quotes around a word that holds a separator and # before a title"
        )
    score = int(number[1])
    if abs(score) > limits.MAX_SCORE:
        raise ValueError(f"the score {score:,} is beyond the limit of ±{limits.MAX_SCORE:,}")
    return score


def _without_exponent(text: str) -> str:
    """`5.0E+01` is 50. `1.2E+03` stays as it is, since a spreadsheet may have rounded it."""
    if parts := _SCIENTIFIC.fullmatch(text):
        first, decimals, exponent = parts[1], parts[2], int(parts[3])
        if len(decimals.rstrip("0")) <= exponent <= len(decimals):
            return first + decimals[:exponent]
    return text
