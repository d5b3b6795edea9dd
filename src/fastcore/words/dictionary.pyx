"""`Dictionary`: checks and folds each query, and hands it to the module that answers it."""

import functools
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from fastcore.runtime.checks import brief
from fastcore.runtime.files import read_bytes, write_file
from fastcore.words._lists.reading import WordList
from fastcore.words._queries import parsing
from fastcore.words._queries.boggle_scores import PackedTrie, score_boards
from fastcore.words._queries.index import words_of_length
from fastcore.words._text.folding import check_fold, fold_text
from fastcore.words._trie import limits, storage

from cpython.object cimport PyTypeObject
from libc.stdint cimport INT64_MAX, int64_t, uint8_t

from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Buffer
from fastcore.words._queries.filter cimport (
    Filter, check_str, checked_query, is_plain, is_set, least_score, new_filter, whole
)
from fastcore.words._queries.index cimport LengthIndex
from fastcore.words._queries.near cimport words_near
from fastcore.words._queries.walks cimport walk_matches, words_from_rack, words_on_board
from fastcore.words._trie.builder cimport Builder
from fastcore.words._trie.ranks cimport (
    Position, completions, holds, rank_of, scoring, words_between
)
from fastcore.words._trie.strings cimport STR_COST, PyUnicode_IS_ASCII, Text, recorded_words, view
from fastcore.words._trie.trie cimport ROOT, Trie, score_at
from fastcore.words.node cimport node_at

cdef int64_t DEFAULT_SCORE = limits.DEFAULT_SCORE
cdef int64_t MAX_SCORE = limits.MAX_SCORE
cdef int64_t MAX_DISTANCE = limits.MAX_DISTANCE
cdef unsigned int BATCH = 256  # Words spelled at a time while iterating.


cdef class Dictionary:
    """Dictionary(words, *, fold=None, language=None)
--

    An immutable set of scored words, compiled for the queries of word games.

    Queries are folded like the words, but a search raises ValueError rather than drop a sign such
    as `_`. Each search takes `min_score`, to leave out the words that score less.

    `a | b` has the words of both, and the scores of `b` where they differ. `d - words` leaves some
    out. Each gives a new dictionary, with the fold and language of the one on the left.

    Args:
        words: An iterable of str or of `(word, score)` pairs, or a mapping of word to score. A
            score is an integer. A word without one has 50, and one given twice keeps its highest.
        fold: `None` keeps words exactly. `"case"` applies case folding and NFC. `"letters"` also
            takes accents off Latin letters, and drops all but letters and digits.
        language: A code such as `"es"`, `"sv"`, `"tr"` or `"el"`. The letters of its alphabet stay
            apart, and other accents go. With a language, `fold=None` stands for `"letters"`.

    >>> d = Dictionary({"Café": 70, "ice cream": 60}, fold="letters")
    >>> list(d), "CAFE" in d, d.score("Ice-cream")
    (['cafe', 'icecream'], True, 60)
    >>> list(Dictionary(["Año", "canción"], language="es"))
    ['año', 'cancion']
    """

    def __cinit__(self, words, *, fold=None, language=None):
        self.folding = check_fold(fold, language)
        self.letters_only = self.fold == "letters"
        self.indexes = {}
        self.trie = words if type(words) is Trie else build(self, words)
        self.graph = &self.trie.graph

    @classmethod
    def from_file(cls, path, *, fold="auto", language=None, encoding="utf-8-sig"):
        """Read a word list, which may be gzipped.

        A line holds a word, or a word and its score with a semicolon, comma or tab between them.
        Blank lines, `#` comments and a header such as `word;score` are skipped. The fold
        `"auto"` is `"case"`, or `"letters"` if there is a language.

        >>> from pathlib import Path
        >>> _ = Path("animals.txt").write_text("word;score\\nCat;60\\nemu\\n")
        >>> list(Dictionary.from_file("animals.txt").items())
        [('cat', 60), ('emu', 50)]
        """
        if isinstance(fold, str) and fold == "auto":
            fold = "case" if language is None else "letters"
        return made(cls, WordList(path, encoding), fold, language)

    @staticmethod
    def english():
        """The bundled English list: words of a to z, scored from 90 for common to 10 for rare.

        Slurs, obscenities and words for sexual or racial violence score 0, so `min_score=1` keeps
        them out of a query. Its fold is `"letters"`.

        >>> english = Dictionary.english()
        >>> english.score("house") > english.score("housel")
        True
        """
        return _load_english()

    @classmethod
    def load(cls, path):
        """Read what `save` wrote. A truncated or altered file raises ValueError."""
        data = read_bytes(path, limit=limits.MAX_COMPILED_BYTES)
        trie, fold, language = storage.decode(data, os.fspath(path))
        return made(cls, trie, fold, language)

    @classmethod
    def from_bytes(cls, data):
        """Read what `to_bytes` gave."""
        trie, fold, language = storage.decode(bytes(memoryview(data)), "the data")
        return made(cls, trie, fold, language)

    @staticmethod
    def is_compiled(path):
        """Whether a file starts like those that `save` writes, and so is one for `load`.

        A pipe or a missing file gives False, and is not read.
        """
        return storage.is_compiled(path)

    def save(self, path):
        """Write the compiled form, which loads far faster than a list compiles.

        A name that ends in `.gz` is gzipped. Saving over a word list or any other file that is not
        compiled raises ValueError, unless its suffix is `.fcw`.

        >>> Dictionary(["cat"]).save("cat.fcw")
        >>> list(Dictionary.load("cat.fcw"))
        ['cat']
        """
        storage.check_replaceable(path)
        write_file(path, [self.to_bytes()])

    def to_bytes(self):
        """The compiled form, as `save` writes it."""
        return storage.encode(self.trie, self.folding)

    def __reduce__(self):
        return type(self).from_bytes, (self.to_bytes(),), self.__getstate__()

    def __repr__(self):
        words = f"{len(self):,} word{'s' * (len(self) != 1)}"
        language = f", language={self.language!r}" if self.language else ""
        return f"<Dictionary of {words}, fold={self.fold!r}{language}>"

    @property
    def fold(self):
        """How words and queries are folded, which is `None`, `"case"` or `"letters"`."""
        return None if self.folding is None else self.folding.name

    @property
    def language(self):
        """The code of the language that the fold follows, or `None`."""
        return None if self.folding is None else self.folding.language

    @property
    def alphabet(self):
        """Each character that occurs in a word, in code-point order."""
        return self.trie.alphabet

    @property
    def nbytes(self):
        """The memory in use, with the indexes that queries have built so far."""
        return self.trie.nbytes + sum([index.nbytes for index in self.indexes.copy().values()])

    def __len__(self):
        return self.graph.words

    def __contains__(self, word):
        if isinstance(word, str):  # Most queries need no folding, so try without it first.
            if holds(self.graph, view(word)):
                return True
            if self.is_folded(word, False):
                return False
        key = self.key("word", word)
        return holds(self.graph, view(key))

    def __or__(self, other):
        if not is_collection(other):
            return NotImplemented
        cdef Dictionary added = Dictionary(other, fold=self.fold, language=self.language)
        return combined(self, added, True)

    def __sub__(self, words):
        if isinstance(words, str):
            raise TypeError(f"give the words to leave out as a list, such as [{brief(words)}]")
        if not is_collection(words):
            return NotImplemented
        if isinstance(words, Mapping):  # Its values play no part, so they need not be scores.
            words = words.keys()
        cdef Dictionary gone = Dictionary(words, fold=self.fold, language=self.language)
        return combined(self, gone, False)

    def __iter__(self):
        cdef unsigned int start = 0
        cdef Budget budget = start_budget()
        while start < self.graph.words:
            yield from words_between(self.graph, start, min(start + BATCH, self.graph.words))
            start += BATCH
            spend(&budget, BATCH * STR_COST)  # `list(d)` runs no bytecode that would see Ctrl-C.

    def items(self):
        """Iterate over the pairs of word and score."""
        for rank, word in enumerate(self):
            yield word, score_at(self.graph, rank)

    def normalize(self, text):
        """`text` folded as this dictionary folds its words.

        >>> Dictionary([], fold="letters").normalize("Crème brûlée")
        'cremebrulee'
        """
        return self.key("text", text)

    def score(self, word):
        """The word's score. A word that is not in the dictionary raises KeyError."""
        cdef int64_t rank = rank_of(self.graph, view(word)) if isinstance(word, str) else -1
        if rank < 0:
            key = self.key("word", word)
            rank = rank_of(self.graph, view(key))
        if rank < 0:
            raise KeyError(word)
        return score_at(self.graph, rank)

    def complete(self, prefix, *, limit=None, by_score=False, min_score=None):
        """The first `limit` words that start with `prefix`, or with `by_score` the best.

        Words of equal score stay in code-point order.

        >>> d = Dictionary({"cab": 20, "car": 80, "cat": 90, "dog": 90})
        >>> d.complete("ca"), d.complete("ca", limit=2, by_score=True)
        (['cab', 'car', 'cat'], ['cat', 'car'])
        """
        cdef int64_t most = INT64_MAX if limit is None else whole("limit", limit, 0, INT64_MAX)
        key = query_key(self, "prefix", prefix)
        cdef bint best_first = is_set("by_score", by_score)
        return completions(self.graph, key, most, best_first, least_score(min_score))

    def match(self, pattern, *, require="", min_score=0):
        r"""The words that fit, hold each letter of `require` and score `min_score` or more.

        `?` is one letter and `*` any run. `[abc]` or `[a-c]` is one of those letters, and `[^abc]`
        any other. A backslash makes the next character a plain letter. A letter that `require`
        holds twice must be in the word twice.

        >>> d = Dictionary(["cat", "coat", "cot", "cut"])
        >>> d.match("c[^u]t"), d.match("c*t", require="o")
        (['cat', 'cot'], ['coat', 'cot'])
        """
        cdef Filter wanted = self.compile(pattern, require, min_score)
        if wanted.length > self.graph.longest:
            return []
        if not wanted.has_star:  # The bitsets are 4.5× as fast as a walk, and 9× for `count`.
            return self.index(wanted.length).words(wanted)
        cdef Buffer* found = wanted.arena.buffer()
        walk_matches(self.graph, wanted, found)
        return recorded_words(found)

    def count(self, pattern, *, require="", min_score=0):
        """How many words `match` would give.

        >>> Dictionary(["cat", "coat", "cot"]).count("c?t")
        2
        """
        cdef Filter wanted = self.compile(pattern, require, min_score)
        if wanted.length > self.graph.longest:
            return 0
        if not wanted.has_star:
            return self.index(wanted.length).tally(wanted)
        return walk_matches(self.graph, wanted, NULL)

    def anagrams(self, letters, *, partial=False, min_score=None):
        """The words that use all these tiles, or with `partial` some of them. `?` is a blank.

        >>> d = Dictionary(["act", "at", "cat", "cut"])
        >>> d.anagrams("tc?"), d.anagrams("tac", partial=True)
        (['act', 'cat', 'cut'], ['act', 'at', 'cat'])
        """
        cdef Py_ssize_t blanks, size
        letters = checked_query("letters", letters)
        if self.is_folded(letters, True) and is_plain(letters) and "*" not in letters:
            blanks, letters = letters.count("?"), letters.replace("?", "")
        else:
            letters, blanks = parsing.parse_rack(letters, self.folding)
        size = len(letters) + blanks
        cdef Filter wanted = new_filter(&self.graph.alphabet, size, letters)
        wanted.min_score = least_score(min_score)
        if is_set("partial", partial):
            found = words_from_rack(self.graph, wanted, blanks)
            return scoring(self.graph, found, wanted.min_score)
        if size > self.graph.longest:
            return []
        # With as many letters as the rack, a word need only hold the tiles that are not blank.
        wanted.add_pattern("?" * size)
        return self.index(size).words(wanted)

    def near(self, word, distance=1, *, swaps=False, min_score=None):
        """The words at most `distance` insertions, deletions and substitutions from `word`.

        With `swaps`, a swap of two neighbouring letters is one edit too.

        >>> Dictionary(["at", "cart", "cat", "cut", "dog"]).near("cat")
        ['at', 'cart', 'cat', 'cut']
        >>> Dictionary(["ten", "the"]).near("teh", swaps=True)
        ['ten', 'the']
        """
        key = query_key(self, "word", word)
        cdef int64_t least = least_score(min_score)
        cdef int64_t edits = whole("distance", distance, 0, MAX_DISTANCE)
        found = words_near(self.graph, key, edits, is_set("swaps", swaps))
        return scoring(self.graph, found, least)

    def boggle(self, rows, *, min_length=3, min_score=None):
        """The words spelled by a path through touching tiles that uses none twice.

        A row is a str, or a list of tiles such as `["qu", "i", "t"]`, where `""` is a hole.
        `min_length` counts letters.

        >>> Dictionary(["quit", "quite", "tie", "tit"]).boggle([["qu", "i"], "te"])
        ['quit', 'quite', 'tie']
        """
        shortest = whole("min_length", min_length, 0, INT64_MAX)
        cdef int64_t least = least_score(min_score)
        tiles, width = parsing.parse_board(rows, self.folding)
        return scoring(self.graph, words_on_board(self.graph, tiles, width, shortest), least)

    def boggle_scores(self, boards, *, min_score=None, threads=None):
        """The points on each Boggle board, as an int64 array. The tile `q` stands for `qu`.

        Words of 3 or 4 letters score 1, of 5 score 2, of 6 score 3, of 7 score 5, and longer ones
        11. Each word counts once.

        >>> Dictionary(["quit", "quite", "tie"]).boggle_scores([["qi", "te"], ["ti", "ex"]])
        array([4, 1])
        """
        if isinstance(boards, (str, bytes)) or not isinstance(boards, Iterable):
            raise TypeError(f"boards must be a list of boards, not {brief(boards)}")
        packed = self.indexes.get("packed")
        if packed is None:
            packed = self.indexes.setdefault("packed", PackedTrie(self.trie))
        return score_boards(packed, self.folding, list(boards), least_score(min_score), threads)

    def node(self, prefix="", *, min_score=None):
        """The trie's `Node` for this prefix, or None if no word starts with it.

        With `min_score`, the node and all that it leads to know only the words that score so much.

        >>> Dictionary(["car", "cat"]).node("ca").letters
        'rt'
        """
        key = query_key(self, "prefix", prefix)
        return node_at(self.trie, self.folding, Position(ROOT, 0), key, least_score(min_score))

    def _lowest_score(self):
        return self.graph.lowest_score

    def _of_length(self, length, deadline):
        """For the filler: the code points of the words of one length, and their scores."""
        return words_of_length(self.trie, length, deadline)

    cdef key(self, str name, text):
        check_str(name, text)
        return text if self.is_folded(text, False) else fold_text(text, self.folding)

    cdef bint is_folded(self, text, bint wildcards) noexcept:
        """A quick test that folding would change nothing in a str, its wildcards aside.

        It makes a failed lookup 3.7× as fast, and `count` 9×.
        """
        if self.folding is None:
            return True
        if not PyUnicode_IS_ASCII(text):
            return False
        cdef Text letters = view(text)
        cdef uint8_t letter
        cdef Py_ssize_t index
        for index in range(letters.length):
            letter = (<const uint8_t*>letters.data)[index]
            if c"a" <= letter <= c"z" or c"0" <= letter <= c"9" or (wildcards and letter in b"?*"):
                continue
            if self.letters_only or c"A" <= letter <= c"Z":
                return False
        return True

    cdef Filter compile(self, pattern, require, min_score):
        pattern, require = checked_query("pattern", pattern), checked_query("require", require)
        if not (self.is_folded(pattern, True) and is_plain(pattern)):
            pattern = parsing.parse_pattern(pattern, self.folding)
        if not self.is_folded(require, False):
            require = parsing.parse_required(require, self.folding)
        cdef Filter wanted = new_filter(&self.graph.alphabet, len(pattern), require)
        wanted.min_score = least_score(min_score)
        wanted.add_pattern(pattern)
        return wanted

    cdef LengthIndex index(self, Py_ssize_t length):
        index = self.indexes.get(length)
        if index is None:
            index = self.indexes.setdefault(length, LengthIndex(self.trie, length))
        return <LengthIndex>index


# Pickles and `help` name the class by its public path, which an extension type keeps in its name.
(<PyTypeObject*>Dictionary).tp_name = "fastcore.words.Dictionary"


cdef made(cls, words, fold, language):
    """A subclass whose constructor takes no language is not given one."""
    return cls(words, fold=fold) if language is None else cls(words, fold=fold, language=language)


cdef bint is_collection(words) except -1:
    return isinstance(words, Iterable) and not isinstance(words, (str, bytes))


cdef Dictionary combined(Dictionary first, Dictionary second, bint adding):
    """The words of `first` that `second` lacks, and if `adding`, all of those in `second`."""
    cdef Builder builder = Builder()
    cdef Py_ssize_t rank
    for rank, word in enumerate(first):
        if not holds(second.graph, view(word)):
            builder.add(word, score_at(first.graph, rank))
    for rank, word in enumerate(second if adding else ()):
        builder.add(word, score_at(second.graph, rank))
    return Dictionary(builder.finish(), fold=first.fold, language=first.language)


# Cython unrolls a tuple that is written in `isinstance`, and then misses a Ctrl-C inside it.
cdef tuple _SCORED = (Mapping, Dictionary, WordList)


cdef Trie build(Dictionary dictionary, words):
    cdef Builder builder = Builder()
    if isinstance(words, _SCORED):
        for word, score in words.items():
            builder.add(dictionary.key("a word", word), checked_score(word, score))
    elif is_collection(words):
        for entry in words:
            if isinstance(entry, (tuple, list)) and len(entry) == 2:
                word, score = entry
                builder.add(dictionary.key("a word", word), checked_score(word, score))
            else:
                builder.add(dictionary.key("a word", entry), DEFAULT_SCORE)
    else:
        raise TypeError(
            f"words must be an iterable of str or a mapping of word to score, not {brief(words)};"
            " to read a file, use Dictionary.from_file"
        )
    return builder.finish()


cdef inline query_key(Dictionary dictionary, str name, text):
    """Like `Dictionary.key`, but a wildcard that folding would drop is refused."""
    check_str(name, text)
    if dictionary.is_folded(text, False):
        return text
    return parsing.parse_word(text, dictionary.folding)


cdef int64_t checked_score(word, score) except? -1:
    try:
        return whole("score", score, -MAX_SCORE, MAX_SCORE)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{brief(word)}: {error}") from None


@functools.cache
def _load_english():
    return Dictionary.load(Path(__file__).parent / "data" / "english.fcw")
