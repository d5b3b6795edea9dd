"""`-` as a file name."""

import gzip
import io
import sys
from pathlib import Path

import pytest
from PIL import Image

from fastcore import life
from fastcore.cli import streams
from fastcore.cli.main import main
from fastcore.words import Dictionary

WORDS = b"cat\ncow\ntin\nwin\n"


@pytest.fixture
def pipe(capsysbinary, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, given=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
        with pytest.raises(SystemExit) as ended:
            main(line.split())
        out, err = capsysbinary.readouterr()
        return ended.value.code, out, err.decode()

    return run


@pytest.mark.parametrize("packed", [bytes, gzip.compress], ids=["plain", "gzipped"])
def test_life(pipe, packed):
    status, out, err = pipe("life - -g 1 -o -", packed(b"#N Blinker\n3o!"))
    assert (status, out.decode()) == (0, life.loads("#N Blinker\n3o!").advance(1).dumps())
    assert err.endswith("wrote         standard output\n")
    assert not list(Path().iterdir())


def test_a_missing_rule_names_no_scratch_folder(pipe):
    status, _, err = pipe("life -", b"x = 1, y = 1, rule = Lost\no!")
    assert status != 0
    assert "no Lost.rule with a @TABLE or @TREE in standard input" in err


def test_a_rule_that_came_with_the_pattern_takes_a_grid(pipe):
    table = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2"
    rule = life.Rule.from_text(table)
    given = life.Pattern.from_cells([(0, 0)], rule=rule).dumps().encode()
    status, out, _ = pipe("life - -r Fade:T9,9 -g 1 -o -", given)
    assert status == 0
    faded = life.Pattern.from_cells([(0, 0)], states=[2], rule=rule.on("T9,9"))
    assert life.loads(out.decode()) == faded


def test_words(pipe):
    status, compiled, err = pipe("words compile - -d -", WORDS)
    assert (status, err) == (0, "Saved 4 words in standard output\n")
    assert pipe("words match c?? -d -", compiled) == (0, b"cat\ncow\n", "")


def test_fill(pipe):
    Dictionary(WORDS.decode().split()).save("list.fcw")
    status, out, _ = pipe("fill - -d list.fcw -o -", b"CA?\n?#?\n???\n")
    assert (status, out.split()) == (0, [b"cat", b"o#i", b"win"])


def test_sprites(pipe):
    Image.new("RGB", (4, 4), "red").save(sprite := io.BytesIO(), "PNG")
    status, out, _ = pipe(
        "sprites --size 40x30 -n 3 --threads 1 --sprite - -o -", sprite.getvalue()
    )
    assert (status, Image.open(io.BytesIO(out)).size) == (0, (40, 30))


def test_a_file_of_that_name(pipe):
    Path("-").write_text("3o!")
    assert b"population    3" in pipe("life ./-", b"o!")[1]


@pytest.mark.parametrize(
    ("line", "given", "message"),
    [
        ("life -", b"x = 1, y = 1\n3o?!", "standard input, line 2: "),
        ("life -", b"", "standard input, line 1: there is no pattern"),
        ("life -", b"o" * 101, "standard input: holds more than the limit of 100 bytes"),
        ("fill - -d -", WORDS, "only one file can be -, for standard input"),
        ("life -o - -o -", b"", "only one file can be -, for standard output"),
    ],
)
def test_mistakes(pipe, monkeypatch, line, given, message):
    monkeypatch.setattr(streams, "MAX_INPUT_BYTES", 100)
    status, out, err = pipe(line, given)
    assert (status, out) == (2, b"")
    assert err.startswith(f"fastcore: {message}")


def test_a_terminal_gets_only_text(pipe, monkeypatch):
    monkeypatch.setattr("fastcore.cli.streams.is_terminal", lambda stream: stream is sys.stdout)
    message = "fastcore: a terminal cannot show a .fcw file; redirect standard output\n"
    assert pipe("words compile -") == (2, b"", message)
