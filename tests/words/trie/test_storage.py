import gzip
import pickle
import random
from pathlib import Path

import pytest

from fastcore.words import Dictionary
from tests.support import symlink
from tests.words.trie.handmade import LAST, WORD, doubling, write

DATA = Path(__file__).parent / "data"
STORED = {
    "": 1,
    "café": 70,
    "cat": 300,
    "cats": -2,
    "hat": 50,
    "hats": 50,
    "猫": 9,
    "\U0001f408": 0,
}


@pytest.mark.parametrize("arc_bytes", [4, 8])
def test_a_file_written_from_the_documented_format(arc_bytes):
    arcs = [(LAST | WORD, 2, 0), (WORD, 0, 1), (LAST, 1, 1)]
    data = write(arcs, b"abt", 4, [1, 2, 3, 4], fold=1, empty=1, arc_bytes=arc_bytes)
    words = Dictionary.from_bytes(data)
    assert (dict(words.items()), words.fold) == ({"": 1, "a": 2, "at": 3, "bt": 4}, "case")


def test_stored_version_1_files_open():
    for words in (
        Dictionary.load(DATA / "version1.fcw"),
        pickle.loads((DATA / "version1.pickle").read_bytes()),
    ):
        assert (dict(words.items()), words.fold, words.language) == (STORED, "case", None)


def test_version_2_has_a_language():
    arcs = [(LAST | WORD, 0, 0)]
    words = Dictionary.from_bytes(write(arcs, [ord("ñ")], 1, version=2, fold=2, language=b"es"))
    assert (list(words), words.fold, words.language) == (["ñ"], "letters", "es")
    stored = Dictionary.load(DATA / "version2.fcw")
    assert (dict(stored.items()), stored.language) == ({"ılık": 70, "iç": 50}, "tr")
    assert stored.to_bytes() == (DATA / "version2.fcw").read_bytes()


def test_the_same_words_give_the_same_file_in_any_order(tmp_path):
    Dictionary(dict(reversed(STORED.items())), fold="case").save(tmp_path / "new.fcw")
    assert (tmp_path / "new.fcw").read_bytes() == (DATA / "version1.fcw").read_bytes()


@pytest.mark.parametrize("words", [[], [""], ["a"], ["\ud800", "\ud800\udc00", "\udc00"]])
@pytest.mark.parametrize("fold", [None, "case", "letters"])
def test_pickles(words, fold):
    original = Dictionary(words, fold=fold)
    copy = pickle.loads(pickle.dumps(original))
    assert (list(copy), copy.fold, copy.alphabet) == (list(original), fold, original.alphabet)


def test_arcs_widen_when_letters_and_nodes_are_many():
    rng = random.Random(0)
    words = ["".join(chr(rng.randrange(0x30000)) for _ in range(4)) for _ in range(9000)]
    data = Dictionary(words).to_bytes()
    assert data[14] == 8
    assert list(Dictionary.from_bytes(data)) == sorted(words)


def test_every_truncation_and_every_flipped_bit_is_refused():
    data = (DATA / "version1.fcw").read_bytes()
    number = int.from_bytes(data)
    flipped = [(number ^ 1 << bit).to_bytes(len(data)) for bit in range(8 * len(data))]
    for damaged in [*(data[:size] for size in range(len(data))), data + b"\0", *flipped]:
        with pytest.raises(ValueError, match=r"^the data: is "):
            Dictionary.from_bytes(damaged)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (write([(LAST | WORD, 0, 1)], b"a", 1), "leads nowhere"),
        (write([(LAST, 0, 0)], b"a", 0), "leads nowhere"),
        (write([(WORD, 0, 0)], b"a", 1), "no end"),
        (write([(LAST | WORD, 3, 0)], b"abc", 1), "out of order"),
        (write([(LAST | WORD, 63, 0)], range(33), 1), "out of order"),
        (write([(LAST | WORD, 0, 0)], b"", 1), "out of order"),
        (write([(WORD, 1, 0), (LAST | WORD, 1, 0)], b"ab", 2), "out of order"),
        (write([], b"ba", 0), "not ascending"),
        (write([], [0x110000], 0), "not ascending"),
        (write(doubling(40), b"ab", 5), "too many words"),
        (write([(LAST | WORD, 0, node) for node in range(10_001)], b"a", 10_001), "too long"),
        (write(doubling(2), b"ab", 5), "6 words, not 5"),
        (write(doubling(2), b"ab", 6, [1, 2]), "2 scores for 6 words"),
        (write([], b"", 0, []), "0 scores"),
        (write([], b"", 0, [-(2**63)]), "score is out of range"),
        (write([], b"", 0, fold=3), "out of range"),
        (write([], b"", 0, arc_bytes=3), "out of range"),
        (write([], b"", 0, version=3), "format 3.* upgrade"),
        (write([], b"", 0, version=2, fold=2, language=b"xx"), "language 'xx'.* upgrade"),
        (write([], b"", 0, version=2, fold=0, language=b"es"), "out of range"),
        (b"cat\ndog\n", "Dictionary.from_file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_right_checksum_does_not_excuse_a_wrong_structure(tmp_path, data, message):
    (tmp_path / "bad.fcw").write_bytes(data)
    with pytest.raises(ValueError, match=rf"bad\.fcw: .*{message}"):
        Dictionary.load(tmp_path / "bad.fcw")


def test_a_name_in_gz_is_gzipped_and_an_uncompressed_one_still_loads(tmp_path):
    path, words = tmp_path / "a.fcw.gz", Dictionary(["cat"])
    words.save(path)
    assert gzip.decompress(path.read_bytes()) == words.to_bytes()
    for content in (path.read_bytes(), words.to_bytes()):
        path.write_bytes(content)
        assert (Dictionary.is_compiled(path), list(Dictionary.load(path))) == (True, ["cat"])
    for content in (gzip.compress(b"cat\n"), b"\x1f\x8b", b""):
        path.write_bytes(content)
        assert not Dictionary.is_compiled(path)


def test_a_save_never_replaces_a_word_list(tmp_path):
    words = Dictionary(["cat"])
    for name, content in [("list.txt", b"dog\n"), ("list.gz", gzip.compress(b"dog\n"))]:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(ValueError, match="not a compiled dictionary, and would be lost"):
            words.save(tmp_path / name)
        assert (tmp_path / name).read_bytes() == content
    for name, content in [("a.FCW", b"dog"), ("empty", b""), ("old", Dictionary([]).to_bytes())]:
        (tmp_path / name).write_bytes(content)
        words.save(tmp_path / name)
        assert list(Dictionary.load(tmp_path / name)) == ["cat"]


def test_a_link_to_a_word_list_is_not_replaced_for_its_suffix(tmp_path):
    (tmp_path / "list.txt").write_text("dog")
    symlink(tmp_path / "link.fcw", "list.txt")
    with pytest.raises(ValueError, match="would be lost"):
        Dictionary(["cat"]).save(tmp_path / "link.fcw")
