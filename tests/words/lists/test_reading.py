import gzip
from pathlib import Path

import pytest

from fastcore.words import Dictionary


def gzipped(content):
    """Without a time in it, which would reach the tests' names and differ between workers."""
    return gzip.compress(content, mtime=0)


SCORED = [("3d", 40), ("café", 50), ("cat", 60), ("ice cream", 25)]


@pytest.fixture
def read(tmp_path):
    def entries(content, **options):
        path = tmp_path / "list.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(Dictionary.from_file(path, **options).items())

    return entries


@pytest.mark.parametrize(
    "content",
    [
        "cat;60\nice cream;25\n3d;40\ncafé",
        "cat,60\nice cream,25\n3d,40\ncafé,\n,\n",
        "cat\t60\nice cream\t\t25\n3d\t40\ncafé\t\n",
        "cat;60\nice cream,25\n3d;\t40\ncafé;50",
        "\ufeffCAT;60\r\nIce Cream;25\r\n\r\n\ufeff3D;40\r\nCAFE\u0301\r\n",
        "cat;60\rice cream;25\r3d;40\rcafé\r",
        "# My list, 2nd try\n\nWort;Punkte\n cat ; 60 \n  # more\nice cream;+25\n3d;040\ncafé\n",
        "cat;10\ncat;60\nCat\nice cream;25\n3d;40\ncafé;3\ncafé\n",
        'sep=,\n"word","score"\n"cat","60"\n"ice cream",25.0\n3d,"40"\n"café"\n',
        "cat;60,00;;\nice cream;25;two words, cold\n3d;40;\ncafé;;no score\n;;\n",
        'cat,60,a pet; furry\nice cream,25,"cold; 0"\n3d,40,"film, 1953"\ncafé,,"a; b"\n',
        "cat;60;a pet\tfurry\nice cream;25\n3d;40\ncafé",
        "```\ncat;60\nice cream;25\n3d;40\ncafé\n```\n",
        "\n```csv\nword,score\ncat,60\nice cream,25\n```\n\n~~~\n3d,40\ncafé\n~~~",
        "[CODE]\ncat;60\nice cream;25\n3d;40\ncafé\n[/CODE]\n",
        "cat;60\r\nice cream;25\r\n3d;40\r\ncafé\r\n\x1a",
        "cat;60\r\n\x1aice cream;25\r\ncafé\x1a\r\n3d;40\x1a\x1a",
        gzipped("cat;60\nice cream;25\n3d;40\ncafé".encode()),
    ],
)
def test_lists_as_people_keep_them(read, content):
    assert read(content) == SCORED


def test_separators_and_quotes_inside_entries(read):
    content = 'oh, no;1\n"a;b",2\n"say ""hi""";3\n"#tag"\n6" nail\n"so" there\nc#\nx\u2028y\n'
    assert dict(read(content)) == {
        "oh, no": 1, "a;b": 2, 'say "hi"': 3, "#tag": 50, '6" nail': 50, '"so" there': 50,
        "c#": 50, "x\u2028y": 50,
    }  # fmt: skip


def test_only_a_first_row_with_a_score_column_is_a_header(read):
    assert read("word\nscore\n") == [("score", 50), ("word", 50)]
    assert read("word;score\ncat\n") == [("cat", 50)]
    assert read("word;score\n") == read("") == read("# nothing\n") == []


@pytest.mark.parametrize(
    "content",
    [
        "word;score\nemu\ncat;20\ndog;30",
        "emu\ncat;20\ndog;30\nfox",
        "emu\nfox\ncat;20\ndog;30",
        "ant\nbee\nemu\nfox\ncat;2\ndog;3\ngnu;4\nhen;5\nyak;6",
        "ant\nbee\nemu\nfox\ncat;20\ndog;30\ntotal;50\nzebra",
        "cat;20\ndog;30\ntotal;51",
        "cat;20\ndog;30\nzebra;50",
        "cat;20\ndog;30\ntotal;50\nzebra",
        "#NOTE!\n#REF! is no word\nword;# of uses\ncat;20\ndog;30\ninf;50",
    ],
)
def test_rows_that_only_resemble_a_title_a_total_or_an_error(read, content):
    rows = (row.split(";")[0] for row in content.splitlines() if not row.startswith(("#", "word")))
    assert [word for word, _ in read(content)] == sorted(rows)


def test_entries_may_end_in_a_number(read):
    missions = [f"apollo {number}" for number in range(10, 20)]
    assert [word for word, _ in read("\n".join([*missions, "moon"]))] == [*missions, "moon"]
    assert read("1,000;5\nmp3,100\ncatch 22") == [("1,000", 5), ("catch 22", 50), ("mp3", 100)]


def test_other_rows_show_that_a_number_has_a_score(read):
    assert read("747,100\ncat,60\ndog,\n") == [("747", 100), ("cat", 60), ("dog", 50)]
    assert read("word,score\n1,500\n") == read('"1",500\n') == read("1, 500") == [("1", 500)]
    assert read("1,10\n2,20\n") == [("1", 10), ("2", 20)]
    assert read('cat\n"1,500"\n') == [("1,500", 50), ("cat", 50)]


@pytest.mark.parametrize(
    "content",
    [
        "entry;rating\ncat;60",
        "Entry, Rating\ncat;60",
        "sana;pisteet\ncat;60",
        "sana\tpisteet\ncat\t60",
        '"sana","pisteet"\n"cat",60',
        "word,zipf\ncat,60",
        "animal, word_count\ncat, 60",
        ",count\ncat,60",
    ],
)
def test_headers(read, content):
    assert read(content) == [("cat", 60)]


@pytest.mark.parametrize(
    "words",
    [
        ["and/or", "cat", "km/h"],
        ["1", "and/or", "cat", "dog"],
        ["2", "cat", "dog"],
        [str(number) for number in range(100, 201)],
        [f"Europe/{letter}town" for letter in "ABCDEFGHIJKL"],
        ["- a", "-ing", "1. b", "[sic]", "`a`", "~~~"],
    ],
)
def test_lists_that_only_resemble_another_format(read, words):
    assert [word for word, _ in read("\n".join(words), fold=None)] == words


@pytest.mark.parametrize("content", ["2\ncat\ndog\n", "9000\ncat/SM\ndog\n"])
def test_the_suffix_dic_settles_a_count(tmp_path, content):
    path = tmp_path / "en.dic"
    path.write_text(content)
    with pytest.raises(ValueError, match=r"en\.dic, line 1: .* Hunspell"):
        Dictionary.from_file(path)
    path.write_text("cat\nand/or\n")
    assert list(Dictionary.from_file(path)) == ["and/or", "cat"]


def test_options(read):
    assert read("Ice-Cream;1\nice cream;2", fold="letters") == [("icecream", 2)]
    assert read("Cat\ncat", fold=None) == [("Cat", 50), ("cat", 50)]
    for encoding in ("cp1252", "utf-16"):
        assert read("café;7\r\n".encode(encoding), encoding=encoding) == [("café", 7)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("cat;60\ndog;high\n", "line 2: the score 'high'"),
        ("word;score\nword;score\n", "line 2: the score 'score'"),
        ("cat;6o\n", "line 1: the score '6o'"),
        ("cat;0.5\n", "line 1: the score '0.5'"),
        ("cat;1.000\n", "line 1: the score '1.000'"),
        ("cat\n\noh, no\n", "line 3: .* double quotes"),
        ('"ice\ncream",60\n', "line 1: .* never closed"),
        ("cat,1,000\n", "line 1: .* more columns"),
        ("cat\n20,000\n", "line 2: .* thousands"),
        ("word count\n" + "cat 60\n" * 9, "line 2: 'cat 60' ends in a number"),
        ("cat,1,x," + "x" * 200_000, "line 1: .* its own line"),
        ("cat,50,dog,60\n", "line 1: .* more columns"),
        ("cat;1\n;;dog\n", "line 2: .* more columns"),
        ("cat;1\n;50\n", "line 2: has no word"),
        ("cat,dog,emu\n", "line 1: .* a header or an entry"),
        ("#\noh, no\ncat\n", "line 2: .* a header or an entry"),
        ("hello, world\npear;40\n", "line 1: 'hello, world' may be a header or an entry"),
        ("hello, world\npear, 40\n", "line 1: .* a header or an entry"),
        ("hello,world\npear,40\n", "line 1: .* a header or an entry"),
        ("hello; world\npear;40\n", "line 1: .* a header or an entry"),
        ("hello;world\npear,40\n", "line 1: .* a header or an entry"),
        ("word, up\npear;40\n", "line 1: .* a header or an entry"),
        ("dash, underscore\npear\n", "line 1: .* a header or an entry"),
        ("score,word\n60,cat\n", "line 1: .* swap the columns"),
        ("cat;N/A\npear;40\n", "line 1: .* a header or an entry"),
        ("cat;?\npear;40\n", "line 1: .* a header or an entry"),
        *(
            (f"name;{score}\nmoss;60\n", "line 1: the score .* is not a whole number")
            for score in ("inf", "-Infinity", "#REF!", "#VALUE!", "#N/A", "#ЗНАЧ!", "TRUE")
        ),
        ("cat;60\n#NAME?;50\n", "line 2: '#NAME.' is a spreadsheet's error"),
        ("cat\n#REF!\n", "line 2: '#REF!' is a spreadsheet's error"),
        ("Garden words\n\nfern;50\nmoss;60\n", "line 1: 'Garden words' may be a title"),
        ("Garden\nfern;50\nmoss;60\n", "line 1: .* may be a title"),
        ("Garden words\nby Ann\nfern;50\nmoss;60\nivy;70\n", "line 1: .* may be a title"),
        ("Garden\nSpring\nAnn\nfern;5\nmoss;6\nivy;7\nyew;8\n", "line 1: .* may be a title"),
        ("Garden\nSpring\nword;score\nfern;50\n", "line 1: .* above the header"),
        ("Garden,\n,\nfern,50\nmoss,60\n", "line 1: .* may be a title"),
        ("Garden;\nword;score\nfern;50\n", "line 1: .* above the header"),
        ("word;score\nfern;50\nmoss;60\ntotal;110\n", "line 4: 'total;110' may be a total"),
        ("fern,50\nmoss,60\nGrand Total:,110\n,\n", "line 3: .* may be a total"),
        (b"PK\x03\x04\xff", "is a workbook"),
        ("cat\n1,500\n", "line 2: '1,500' may end in a score or in thousands"),
        ("1,500\n2,500\n", "line 1: .* thousands"),
        ("cat;60\n$12,500\n", "line 2: .* thousands"),
        ("cat,60\nroom 1,500\ndog\n", "line 2: .* thousands"),
        ("cat\n3,14\n", "line 2: .* decimals"),
        ("3\ncat/SM\ndog\nhouse/M\n", "line 1: '3' counts the rows, as in a Hunspell"),
        ("11 # By us\n" + "cat\n" * 12, "line 1: .* Hunspell"),
        ("9000\n" + "kat/24,10\n" * 12, "line 1: .* Hunspell"),
        ("dog\n" + "cat/SM\n" * 12, "line 2: 'cat/SM' has affix flags"),
        ("Here is the list:\n```\ncat\n```\n", "line 2: .* code fence"),
        ("```\ncat\n```\nEnjoy!\n", "line 4: .* code fence"),
        ("```\ncat\ndog```\n", "line 3: .* code fence"),
        ("[code]cat\ndog[/code]\n", "line 1: .* code fence"),
        ("- cat\n- dog\n- emu\n", "line 2: '- dog' starts with a bullet"),
        ("Pets\n1. cat\n2. dog\n", "line 2: '1. cat' starts with a bullet"),
        (f"cat;{2**53 + 1}\n", "line 1: .* beyond the limit"),
        ("cat\n" + "a" * 10_001, "line 2: .* 10,000 letters"),
        (b"cat\r\n" * 9000 + b"caf\xe9\n", "line 9001: .* encoding option"),
        (b"\xef\xbb\xbfa\rb\r\xe9", "line 3: .* encoding option"),
        ("cat\n".encode("utf-16"), "line 1: .* encoding option"),
        ("cat\n".encode("utf-16-le"), "line 1: .* encoding option"),
        (gzipped(b"cat\n")[:-3], "gzip data is damaged"),
        (Dictionary(["cat"]).to_bytes(), "use Dictionary.load"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_mistakes_name_the_file_and_line(read, content, message):
    with pytest.raises(ValueError, match=rf"list\.txt.*{message}"):
        read(content)


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_an_unknown_encoding(read, encoding):
    with pytest.raises(ValueError, match="encoding must name a text encoding"):
        read("cat", encoding=encoding)


@pytest.mark.system
@pytest.mark.parametrize("name", ["american-english", "french"])
def test_debians_lists(name):
    path = Path("/usr/share/dict", name)
    with path.open(encoding="utf-8") as lines:
        assert list(Dictionary.from_file(path, fold=None)) == sorted({*map(str.strip, lines)})


@pytest.mark.parametrize("row", ["name, rank", "a word, of value", "four, score"])
def test_a_phrase_of_column_names_is_a_header_only_over_scores(row, tmp_path):
    path = tmp_path / "list.txt"
    path.write_text(f"{row}\npear,60\n")
    assert list(Dictionary.from_file(path).items()) == [("pear", 60)]
    path.write_text(f"{row}\npear\n")
    with pytest.raises(ValueError, match=r"line 1: .* may be a header or an entry"):
        Dictionary.from_file(path)


def test_a_score_with_an_exponent_must_show_all_its_digits(read):
    assert read("a;5.0E+01\nb;-1,25E+02\nc;7.000000e+00") == [("a", 50), ("b", -125), ("c", 7)]
    for score in "1.2E+03", "5.05E+01", "5.0E-01":
        with pytest.raises(ValueError, match="not a plain whole number"):
            read(f"a;{score}")
