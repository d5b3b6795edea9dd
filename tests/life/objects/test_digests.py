import pytest

from fastcore import life
from tests.support import digest

DIGESTS = {
    "B3/S23": "323033ce694056ba",
    "B3678/S34678": "4575a68626cfbf8d",
    "B2-a/S12": "1be4c8c0f36ef8d7",
}


@pytest.mark.parametrize("rule", DIGESTS)
def test_digest(isa, rule):
    fields = vars(life.census(100, seed="benchseed", rule=rule)).copy()
    assert fields.pop("record") == (("benchseed", 0, 100),)
    assert digest(repr(fields)) == DIGESTS[rule]


def test_digest_of_parts(isa):
    ash = life.soup("benchseed").advance(400)
    parts = [(part.pattern.canonical().dumps(), *part[1:]) for part in ash.objects()]
    assert digest(repr((parts, ash.rule_range(9), ash.canonical().dumps()))) == "76c9a007de131575"
