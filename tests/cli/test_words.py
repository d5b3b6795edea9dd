import gzip
import shlex
from pathlib import Path

import pytest
from PIL import Image

from fastcore.cli.words import demo, open_dictionary
from fastcore.words import Dictionary, Grid


@pytest.fixture
def words(cli):
    Path("list.txt").write_text("Cat;90\ncot;40\ncoat;70\nact;70\nquit;10\n")
    return lambda line, source="list.txt": cli("words", *shlex.split(line), "-d", source)


def test_the_examples_are_real_commands(cli):
    status, out, _ = cli("words")
    examples = [part.splitlines() for part in out.split("\n\n")[:-1]]
    assert (status, len(examples)) == (0, 5)
    for line, answer in examples:
        assert cli(*shlex.split(line)[2:]).out.split() == answer.split() != []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("check CAT cot", "CAT\ncot\n"),
        ("complete c --by-score -n 2 --scores", "cat\t90\ncoat\t70\n"),
        ("match c*t --require o --min-score 50", "coat\n"),
        ("match z*", ""),
        ("match C?t --fold none", "Cat\n"),
        ("count c?t", "2\n"),
        ("anagrams tc?", "act\ncat\ncot\n"),
        ("anagrams taco --partial", "act\ncat\ncoat\ncot\n"),
        ("near boat --distance 2", "cat\ncoat\ncot\n"),
        ("complete co --min-score 70", "coat\n"),
        ("anagrams tc? --min-score 90", "cat\n"),
        ("near cta --swaps", "cat\n"),
        ("near coot --min-score 70", "coat\n"),
        ("boggle ca ot --min-score 90", "cat\n"),
        ("match c.t", ""),
        ("boggle qu,i ct", "quit\n"),
        ("boggle 'C A' 'O T' --min-length 4", "coat\n"),
    ],
)
def test_queries(words, line, expected):
    assert words(line) == (0, expected, "")


def test_a_negative_score_hides_no_word(words):
    Path("logs.txt").write_text("cat;-3\n")
    assert words("match c?t", "logs.txt").out == words("near cut", "logs.txt").out == "cat\n"


def test_check_exits_with_1_for_an_unknown_word(words):
    assert words("check cat dog") == (1, "cat\n", "")


def test_a_compiled_list_keeps_its_fold_unless_told_otherwise(words):
    assert words("compile exact --fold none") == (0, "Saved 5 words in exact\n", "")
    assert words("match ?at", "exact").out == "Cat\n"
    assert words("match ?at --fold case -s", "exact").out == "cat\t90\n"
    assert open_dictionary(None, fold="letters") is Dictionary.english()


def test_compile_never_writes_over_a_word_list(words, cli):
    assert cli("words", "compile", "list.txt").status == 2
    assert words("count *").out == "5\n"


def test_control_characters_in_words_stay_text(words):
    Path("odd.txt").write_text("a\x1b[2Jb\n")
    assert words("match *", "odd.txt").out == "a\\x1b[2jb\n"


@pytest.mark.parametrize(
    ("line", "source", "message"),
    [
        ("match [ab", "list.txt", "never closed"),
        ("match c..t --fold letters", "list.txt", "write ?"),
        ("count c_t --fold letters", "list.txt", "write ?"),
        ("anagrams cat* --fold letters", "list.txt", "write ?"),
        ("near cat -k 99", "list.txt", "at most 30"),
        ("boggle abc de", "list.txt", "row 2, column 3"),
        ("match", "list.txt", "PATTERN"),
        ("match *", "missing.txt", "missing.txt: No such file"),
        ("match * --encoding utf-16", "list.txt", "encoding option"),
    ],
)
def test_mistakes(words, line, source, message):
    status, out, err = words(line, source)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_demo(tmp_path):
    assert [row.seconds > 0 for row in demo(tmp_path)] == [True] * 4
    with Image.open(tmp_path / "words.png") as picture:
        assert picture.width > picture.height > 400


def test_a_language_is_compiled_in_and_reaches_the_filler(cli, words):
    Path("es.txt").write_text("Año\nano\nñú\n", "utf-8")
    assert words("match ??? --language es", "es.txt").out == "ano\naño\n"
    assert words("compile es.fcw --language es", "es.txt").status == 0
    assert words("match Ñ? --fold letters", "es.fcw").out == "ñu\n"
    assert "compile the list again" in words("match * --language sv", "es.fcw").err
    assert "language must be one of" in words("match * --language spanish").err
    for source in (["es.fcw"], ["es.txt", "--language", "es"]):
        Path("grid.txt").write_text(".Ñ.\n#.#\n", "utf-8")
        assert cli("fill", "grid.txt", "-o", "grid.txt", "-d", *source).out == "año\n#u#\n"


def test_fill_says_once_that_text_has_no_shading(cli):
    Grid(["ca."], shaded=[(0, 0)]).save("a.ipuz")
    status, _, err = cli("fill", "a.ipuz", "-o", "a.txt.gz", "-o", "a.svg")
    assert (status, err.count("warning"), "text has no shading" in err) == (0, 1, True)
    assert gzip.decompress(Path("a.txt.gz").read_bytes()).startswith(b"ca")


def test_a_compiled_list_may_be_gzipped(words):
    for _ in range(2):
        assert words("compile list.fcw.gz").status == 0
    assert len(Dictionary.from_bytes(gzip.decompress(Path("list.fcw.gz").read_bytes()))) == 5
    assert words("match c?t", "list.fcw.gz").out == "cat\ncot\n"
