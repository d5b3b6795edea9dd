"""A pattern's name, author and comments, and the lines of a file that hold them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from fastcore.runtime.checks import brief

MAX_LINE_BYTES = 9_000
"""Golly takes what follows a line's 10,000th byte for cells, so a longer note is folded."""

_FOLD = MAX_LINE_BYTES // 4  # A character takes up to four bytes.
_MOST_DROPPED = 12  # So that the warning stays short.
_CONTROLS = "\0-\x08\n-\x1f\x7f-\x9f\u2028\u2029"
_NOT_TEXT = re.compile(f"[{_CONTROLS}\ud800-\udfff]")
# U+DC80 to U+DCFF stand for the bytes of a file that were not UTF-8, which `save` writes back.
_RAW_BYTE = re.compile("[\udc80-\udcff]")
_NEITHER_TEXT_NOR_BYTE = re.compile(f"[{_CONTROLS}\ud800-\udc7f\udd00-\udfff]")
_MARK = re.compile(r"(?:!|#(?:[CD](?![a-z])|([NO])(?!\S)|[PR](?!\S))?)\s?", re.IGNORECASE)
_LABEL = re.compile(r"\s*+(name|author)\s*+:(.*)", re.IGNORECASE)


class Notes(NamedTuple):
    """Each is one line of text, with no control character but the tab and no space at its end."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    """What the pattern's file held and the pattern does not, for the warning that a save gives."""

    def changed(
        self, name: str | None, author: str | None, comments: str | Iterable[str] | None
    ) -> "Notes":
        """These notes, with each of a user's values that is not None."""
        return Notes(
            self.name if name is None else _checked("name", name).strip(),
            self.author if author is None else _checked("author", author).strip(),
            self.comments if comments is None else _comment_lines(comments),
            self.dropped,
        )


class NoteReader:
    """Collects a file's notes. A second name or author is kept as a comment.

    With `labels`, a comment `Name: …` or `Author: …` gives that note, as on LifeWiki.
    """

    def __init__(self, *, labels: bool) -> None:
        self._labels = labels
        self._fields: dict[str, str] = {}
        self._comments: list[str] = []
        self._dropped: list[str] = []

    def add(self, line: str) -> None:
        """Take a line that starts with `#` or `!`."""
        letter, text = _split_mark(line)
        self._mind_controls(text)
        field, value = {"N": "name", "O": "author"}.get(letter), text
        if field and not text:
            return
        if not field and self._labels and (label := _LABEL.match(text)):
            field, value = label[1].lower(), label[2]
        if field in ("name", "author") and field not in self._fields:
            self._fields[field] = _as_text(value.lstrip())
        else:
            self._comments.append(_as_text(text))

    def add_remark(self, text: str) -> None:
        if text:
            self._comments += remark_lines(text)
            for line in text.strip().splitlines():
                self._mind_controls(line)

    def drop(self, what: str) -> None:
        """Record something in the file that a pattern has no place for."""
        if len(self._dropped) < _MOST_DROPPED and what not in self._dropped:
            self._dropped.append(what)

    def finish(self) -> Notes:
        name, author = self._fields.get("name", ""), self._fields.get("author", "")
        return Notes(name, author, tuple(self._comments), tuple(self._dropped))

    def _mind_controls(self, line: str) -> None:
        if _NEITHER_TEXT_NOR_BYTE.search(line.rstrip()):
            self.drop(f"a control character in {brief(line)}")


def remark_lines(text: str) -> list[str]:
    """The comments in prose that needs no marks, without the blank lines around it."""
    lines = text.strip().splitlines()
    return [_as_text(_split_mark(line)[1] if line.startswith("#") else line) for line in lines]


def legible(text: str) -> str:
    """The text with U+FFFD for each byte that was not UTF-8, so that it can be printed."""
    return text if text.isascii() else _RAW_BYTE.sub("\ufffd", text)


def lettered_lines(notes: Notes) -> list[str]:
    """The lines `#N`, `#O` and `#C` of an RLE file."""
    name, author, comments, _ = _folded(notes)
    fields = [f"{mark} {value}" for mark, value in (("#N", name), ("#O", author)) if value]
    return fields + [f"#C {comment}".rstrip() for comment in comments]


def labelled_lines(notes: Notes, mark: str, settings: Iterable[str] = ()) -> list[str]:
    """Comment lines: `Name: …`, `Author: …`, the `settings`, and the comments.

    Only the first line with a label counts, so a comment that has one cannot pass for a field.
    """
    name, author, comments, _ = _folded(notes)
    imitated = {label[1].lower() for label in map(_LABEL.match, comments) if label}
    fields = [
        f"{label}: {value}"
        for label, value in (("Name", name), ("Author", author))
        if value or label.lower() in imitated
    ]
    return [_marked(mark, text) for text in (*fields, *settings, *comments)]


def _split_mark(line: str) -> tuple[str, str]:
    """The letter of a mark `#N` or `#O`, if it is one of those, and the text after the mark."""
    mark = _MARK.match(line)
    return ((mark[1] or "").upper(), line[mark.end() :]) if mark else ("", line)


def _marked(mark: str, text: str) -> str:
    """A reader drops one space after the mark. Plaintext has none there unless it needs one."""
    return f"{mark}{' ' * (mark != '!' or text[:1].isspace())}{text}".rstrip()


def _folded(notes: Notes) -> Notes:
    (name, *more_name), (author, *more_author) = _wrapped(notes.name), _wrapped(notes.author)
    comments = (part for comment in notes.comments for part in _wrapped(comment))
    return Notes(name, author, (*more_name, *more_author, *comments))


def _wrapped(text: str) -> list[str]:
    if len(text.encode(errors="surrogateescape")) <= MAX_LINE_BYTES:
        return [text]
    return [text[start : start + _FOLD] for start in range(0, len(text), _FOLD)]


def _as_text(line: str) -> str:
    return _NEITHER_TEXT_NOR_BYTE.sub("\ufffd", line.rstrip())


def _comment_lines(comments: str | Iterable[str]) -> tuple[str, ...]:
    if isinstance(comments, str):
        comments = comments.splitlines()
    elif isinstance(comments, bytes) or not isinstance(comments, Iterable):
        raise TypeError(f"comments must be a str or a list of them, not {brief(comments)}")
    lines = []
    for comment in comments:
        parts = comment.splitlines() if comment and isinstance(comment, str) else [comment]
        lines += [_checked("a comment", part).rstrip() for part in parts]
    return tuple(lines)


def _checked(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{name} must be a str, not {brief(text)}")
    if stray := _NOT_TEXT.search(text.rstrip()):
        raise ValueError(f"{name} must be one line of text, but {brief(text)} holds {stray[0]!r}")
    return text
