"""The compiled form of a dictionary. docs/reference/word-lists.md gives the format."""

import gzip
import struct
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastcore.runtime.checks import brief
from fastcore.runtime.files import StrPath, format_suffix, is_stream
from fastcore.words._text.folding import Fold
from fastcore.words._text.languages import ALPHABETS
from fastcore.words._trie.double_array import from_arcs, to_arcs
from fastcore.words._trie.trie import Trie

MAGIC = b"\x89FCWORD\n"
VERSION = 2

_PREAMBLE = struct.Struct("<8sI")
_HEADER = struct.Struct("<BBBBIIII")
_LANGUAGE = struct.Struct("8s")  # Version 2 adds this, and is written only if there is one.
_CHECKSUM = struct.Struct("<I")
_FOLDS = (None, "case", "letters")


class _Header(NamedTuple):
    fold: int
    has_empty_word: int
    arc_bytes: int
    score_bytes: int
    words: int
    letters: int
    arcs: int
    scores: int


def is_compiled(path: StrPath) -> bool:
    """Whether this is a regular file that starts like a compiled dictionary, gzipped or not."""
    if not Path(path).is_file():
        return False  # A look at a pipe would eat its start.
    with Path(path).open("rb") as file:
        if file.peek(len(MAGIC)).startswith(MAGIC):
            return True
        try:
            return gzip.GzipFile(fileobj=file).read(len(MAGIC)) == MAGIC
        except (EOFError, gzip.BadGzipFile, zlib.error):
            return False


def check_replaceable(path: StrPath) -> None:
    """Refuse to save over a file that may be a word list, or over a link to one."""
    has_content = Path(path).is_file() and not is_stream(path) and Path(path).stat().st_size
    if has_content and format_suffix(Path(path).resolve()) != ".fcw" and not is_compiled(path):
        raise ValueError(
            f"{path}: is not a compiled dictionary, and would be lost;"
            " save under another name, such as one that ends in .fcw"
        )


def encode(trie: Trie, fold: Fold | None) -> bytes:
    language = fold.language if fold else None
    arcs, scores = to_arcs(trie), trie.scores
    header = _Header(
        fold=_FOLDS.index(fold.name if fold else None),
        has_empty_word=trie.has_empty_word,
        arc_bytes=8 if arcs.max(initial=0) >> 32 else 4,
        score_bytes=scores.itemsize,
        words=len(trie),
        letters=len(trie.alphabet),
        arcs=len(arcs),
        scores=len(scores),
    )
    content = b"".join(
        [
            _PREAMBLE.pack(MAGIC, VERSION if language else 1),
            _HEADER.pack(*header),
            _LANGUAGE.pack(language.encode()) if language else b"",
            arcs.astype(f"<u{header.arc_bytes}").tobytes(),
            trie.alphabet.encode("utf-32-le", "surrogatepass"),
            scores.astype(f"<i{header.score_bytes}").tobytes(),
        ]
    )
    return content + _CHECKSUM.pack(zlib.crc32(content))


def decode(data: bytes, name: str) -> tuple[Trie, str | None, str | None]:
    """The trie, its fold and its language. `name` says in errors where the data is from."""
    if not data.startswith(MAGIC):
        raise ValueError(
            f"{name}: is not a compiled dictionary; read a word list with Dictionary.from_file"
        )
    version = _PREAMBLE.unpack_from(data)[1] if len(data) >= _PREAMBLE.size else VERSION
    if not 1 <= version <= VERSION:
        raise ValueError(
            f"{name}: is in format {version}, and this fastcore reads formats 1 to {VERSION};"
            " upgrade fastcore-kernels, or save the dictionary again"
        )
    try:
        trie, fold, language = _decode_body(data, version)
    except ValueError as error:
        raise ValueError(f"{name}: is damaged ({error}); save the dictionary again") from None
    if language is not None and language not in ALPHABETS:
        raise ValueError(
            f"{name}: is in the language {brief(language)}, which this fastcore does not know;"
            " upgrade fastcore-kernels"
        )
    return trie, fold, language


def _decode_body(data: bytes, version: int) -> tuple[Trie, str | None, str | None]:
    language_at = _PREAMBLE.size + _HEADER.size
    arcs_at = language_at + (_LANGUAGE.size if version > 1 else 0)
    if len(data) < arcs_at:
        raise ValueError("it ends within the header")
    header = _Header(*_HEADER.unpack_from(data, _PREAMBLE.size))
    letters_at = arcs_at + header.arcs * header.arc_bytes
    scores_at = letters_at + header.letters * 4
    checksum_at = scores_at + header.scores * header.score_bytes
    if len(data) != checksum_at + _CHECKSUM.size:
        raise ValueError(f"it has {len(data):,} bytes, not {checksum_at + _CHECKSUM.size:,}")
    if zlib.crc32(memoryview(data)[:checksum_at]) != _CHECKSUM.unpack_from(data, checksum_at)[0]:
        raise ValueError("its checksum is wrong")
    if not (
        (version > 1) <= header.fold < len(_FOLDS)
        and header.has_empty_word in (0, 1)
        and header.arc_bytes in (4, 8)
        and header.score_bytes in (1, 2, 4, 8)
    ):
        raise ValueError("its header has a value out of range")

    arcs = np.frombuffer(data, f"<u{header.arc_bytes}", header.arcs, arcs_at)
    trie = from_arcs(
        np.frombuffer(data, "<u4", header.letters, letters_at).astype(np.uint32),
        np.require(arcs, f"=u{header.arc_bytes}", ["ALIGNED"]),
        bool(header.has_empty_word),
        np.frombuffer(data, f"<i{header.score_bytes}", header.scores, scores_at),
    )
    if len(trie) != header.words:
        raise ValueError(f"it has {len(trie):,} words, not {header.words:,}")
    language = data[language_at:arcs_at].rstrip(b"\0").decode("latin-1") if version > 1 else None
    return trie, _FOLDS[header.fold], language
