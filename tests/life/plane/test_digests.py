import pytest

from tests.life.samples import soup
from tests.life.tables import TABLES
from tests.support import digest

DIGESTS = {
    "B3/S23": "55d6961e1032a15b",
    "B3678/S34678": "0ac948aad3388095",
    "B3/S2-i34q": "de090c522358362d",
    "B03/S23": "6bb389dbee1e92b6",
    "345/2/4": "99df46ed9da56cf0",
    "2/13/256": "651854522f54fec5",
}


@pytest.mark.parametrize("rule", DIGESTS)
def test_digest(isa, rule):
    pattern = soup(11, 150, 200, rule)
    for engine in ("tiles", "hashlife"):
        assert digest(pattern.advance(203, engine=engine).dumps()) == DIGESTS[rule]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("two subtables", "c2a2ff16c7b92679"), ("three stages", "f1dd83af1d14b1ad")],
)
def test_digest_of_a_table(isa, name, expected):
    pattern = soup(11, 50, 70, TABLES[name])
    for engine in ("tiles", "hashlife"):
        assert digest(pattern.advance(23, engine=engine).to_array()) == expected
