"""Posts that hold more than a pattern."""

import pytest

from fastcore import life
from tests.life.samples import GLIDER


@pytest.mark.parametrize(
    ("text", "comments"),
    [
        ("# My glider\n\n```\nbo$2bo$3o!\n```", ("My glider",)),
        ("> Which one?\n[code]bo$2bo$3o![/code]", ("Which one?",)),
        ("> ```\n> bo$2bo$3o!\n> ```", ()),
        ("#C Use [code] tags.\nbo$2bo$3o!", ("Use [code] tags.",)),
        ("#Life 1.06\n#D [code]\n1 0\n2 1\n0 2\n1 2\n2 2", ("[code]",)),
    ],
)
def test_prose_and_one_pattern(text, comments):
    pattern = life.loads(text)
    assert (pattern, pattern.comments) == (GLIDER, comments)


@pytest.mark.parametrize("first", ["> 3o!", "Code: Select all 3o!", "[code]3o![/code]"])
@pytest.mark.parametrize("second", ["[code]2o$2o![/code]", "```2o$2o!```", "Code: Select all\no!"])
def test_a_second_pattern_is_refused(first, second):
    with pytest.raises(ValueError, match="line 3: here is a second block"):
        life.loads(f"{first}\nMine is better:\n{second}")
