"""A save keeps all that the pattern's file held, or says what it loses."""

import pickle

import pytest

from fastcore import life
from tests.life.formats.fuzz_targets import notes_of
from tests.life.rules.samples import SIGNALS, WIRE
from tests.life.samples import GLIDER

LOSSES = [
    ("x = 3, y = 1, rule = LifeHistory\nACA!", "the LifeHistory marks"),
    ("#MCell 4.20\n#RULE 23/3\n#SPEED 20\n#L ABC", "MCell's '#SPEED', MCell's ages"),
    ("x = 3, y = 1\noxz!", "the marks 'xz' on live cells"),
    ("#CXRLE Pos=0,0 Step=3\n3o!", "'Step=3'"),
    ("#C In \x1b[1mbold\n3o!", "a control character in 'In \\x1b[1mbold'"),
    ("3o! Ring \a twice", "a control character in 'Ring \\x07 twice'"),
    (f"{WIRE}{SIGNALS}@ICONS\ncircles\n", "'@ICONS' from the carried rule"),
    (f"3o!\n{SIGNALS}", "'@RULE' from the carried rule"),
]


@pytest.mark.parametrize("name", ["a.rle", "a.mc.gz"])
@pytest.mark.parametrize(("text", "lost"), LOSSES)
def test_a_save_names_what_it_loses(text, lost, name, tmp_path):
    pattern = pickle.loads(pickle.dumps(life.loads(text).advance(2).with_notes(name="a")))
    with pytest.warns(UserWarning, match="saving loses") as caught:
        pattern.save(tmp_path / name)
    assert [(str(w.message), w.filename) for w in caught] == [(f"saving loses {lost}", __file__)]
    again = life.load(tmp_path / name)
    assert again == pattern
    again.save(tmp_path / name)  # The tests turn a warning into an error.


@pytest.mark.parametrize("name", ["a.rle", "a.cells", "a.txt", "a.mc", "a.cells.gz"])
def test_every_format_holds_a_whole_pattern_in_silence(name, tmp_path):
    comments = ["Rule: B36/S23", "Position: 1,1", "", "Name: another"]
    pattern = GLIDER.advance(7).shift(-90, 5).with_notes(name="a", author="b", comments=comments)
    pattern.save(tmp_path / name)
    again = life.load(tmp_path / name)
    assert (again, again.generation, notes_of(again)) == (pattern, 7, notes_of(pattern))


@pytest.mark.parametrize(
    "text",
    [
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 9x9\n#WRAP 1\n#D A blinker\n#L 3A",
        "#CXRLE Pos = -1, 4 Gen=1,000\nx = 3, y = 1, skip = 2\n3o!",
        WIRE + SIGNALS.replace("\n", " \n\n"),
    ],
)
def test_a_file_that_we_hold_whole_is_saved_in_silence(text, tmp_path):
    life.loads(text).save(tmp_path / "a.rle")
    assert life.load(tmp_path / "a.rle") == life.loads(text)
