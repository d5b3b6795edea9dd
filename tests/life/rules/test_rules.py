import pickle

import pytest
from hypothesis import given

from fastcore.life._rules.rule import parse_rule
from tests.life.soups import rules


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("B3/S23", "b3s23 23/3 S23/B3 s23b3 B3/23 23/B3 S23/3 3/S23"),
        ("B3/S23", "B3_S32 Life 23/3/2"),
        ("LifeHistory", "lifehistory B3/S23History 23/3history"),
        ("B36/S23History:T40,30", "b63s32HISTORY:t40,30"),
        ("B2/S", "B2 /2 S/B2 B22/"),
        ("B/S", "/ B/S"),
        ("B03/S23", "23/03 B30/S23"),
        ("B2-a/S12", "B2cekin/S12 b2-A_s21"),
        ("B4aceikny/S", "B4-qjrtwz/S"),
        ("B4-jtwyz/S", "B4aceiknqr/S"),
        ("B23/S", "B2aceikn3/S B2-3/S"),
        ("B3/S", "B2-aceikn3/S"),
        ("345/2/4", "B2/S345/4 B2/S345/C4 S345/B2/G4 g4b2s345"),
        ("/2/3", "B2/S/3"),
        ("B3/S23", "B3/S23: B3/S23:T B3/S23:T0,0 B3/S23:p0"),
        ("B3/S23:T8,8", "B3/S23:t8 life:T8+8,8"),
        ("B3/S23:T8-3,6", "B3/S23:T8-11,6"),
        ("B3/S23:K8,6*", "B3/S23:K8,6"),
        ("B3/S23:K8*+1,6", "B3/S23:K8*+3,6 B3/S23:K8*-1,6"),
        ("B3/S23:K7*,6", "B3/S23:K7*+1,6"),
        ("B3/S23:S5", "Life:S5,5"),
        ("B3/S23:P0,7", "23/3:p0,7"),
        ("B2/S34H", "34/2h b2s43H 34/2/2H"),
        ("12/1/3V", "B1/S12/C3v"),
        ("W30", "w30 W030"),
        ("MAPARYXfw/3", "mapARYXfw==/3 MAPARYXfx/03"),
        ("WireWorld:T9,9", "wireworld:t9"),
        ("R5,C0,M1,S34..58,B34..45,NM", "5,34,45,34,58 r5,c2,m1,s34..58,b34..45,nm"),
        ("R5,C0,M1,S3..4,B3..4,NM:T10,30", "5,3,4,3,4:T0,30 5,3,4,3,4:T9,30"),
        ("R2,C0,S2-5,9,B3", "R2,C2,S9,2,3-5,4,B3,NM"),
        ("R1,C3,S,B1,N@A5H", "r1,c3,s,b1-1,n@a5h"),
    ],
)
def test_spellings(name, spellings):
    for spelling in (name, *spellings.split()):
        assert str(parse_rule(spelling)) == name
        assert parse_rule(spelling) == parse_rule(name)


def test_spaces_around_the_parts_change_nothing():
    assert str(parse_rule(" B3 / S23 : T8, 6\r\n")) == str(parse_rule("B3 S23:T8,6"))


@given(rules())
def test_a_canonical_name_is_its_own(name):
    rule = parse_rule(name)
    assert rule.name == name
    assert pickle.loads(pickle.dumps(rule)) == rule


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        *[(rule, "use B/S") for rule in ("", "3", "B3/B3", "2 3/3", "B٣")],
        ("B39/S23", "only 8 neighbours"),
        ("B7/S3H", "only 6 neighbours"),
        ("B2a/S3H", "as a MAP rule"),
        ("W31", "even number"),
        ("MAPgAAAAA/3", "birth on 0"),
        ("R501,C0,S1,B1", "1 to 500"),
        ("R51,C0,S1,B1,NG", "1 to 50"),
        ("R2,C257,S1,B1", "at most 256"),
        ("R2,C0,M0,S1..25,B1..2,NM", "at most 24"),
        ("2,4,3,1,1", "must rise"),
        ("R2,C0,S1,B0", "birth on 0"),
        ("R2,C0,S1,B1,NL", "triangles"),
        ("R2,C0,S1,B1,NQ", "after N"),
        ("R2,C0,S1,B1,N@FF", "6 hex digits"),
        ("R1,C0,S1,B1,NW11", "9 or 18"),
        ("R1,C3,S1,B1,NW111101111,01", "3 hex digits"),
        ("R2,C0,S1,B1:K8*,8", ":P or :T"),
        ("B1a/S", "no 1a"),
        ("B0c/S", "no 0c"),
        ("23/3/1", "2 to 256 states"),
        ("23/3/257", "2 to 256 states"),
        ("23/03/3", "birth on 0"),
        ("B3/S23:X5", "written like"),
        ("B3/S23:K0,5", "infinite side"),
        ("B3/S23:S5,6", "equal"),
        ("B3/S23:T5*,6", "Klein"),
        ("B3/S23:K5*,6*", "one \\*"),
        ("B3/S23:P5+1,6", "only :T and :K"),
        ("B3/S23:T5+1,0", "infinite side"),
        ("B3/S23:T5+1,6+1", "one pair"),
        ("B3/S23:K8*,6+1", "side with"),
        ("B3/S23:T2000000001,1", "at most"),
    ],
)
def test_refusals_name_the_rule(rule, reason):
    with pytest.raises(ValueError, match=reason) as refusal:
        parse_rule(rule)
    assert repr(rule) in str(refusal.value)


def test_a_huge_rule_gets_a_short_refusal():
    with pytest.raises(ValueError, match="longer than") as refusal:
        parse_rule("B" + "3" * 10**6)
    assert len(str(refusal.value)) < 200


def test_a_rule_is_a_string():
    with pytest.raises(TypeError, match="not 23"):
        parse_rule(23)
