"""A rule inside a pattern's file: it is whole, and the one that Golly would run."""

import pickle
from pathlib import Path

import pytest

from fastcore import life
from tests.life.plane.test_golly import assert_golly_agrees

DATA = Path(__file__).parents[1] / "data"
CELLS = "x = 2, y = 3, rule = {}\n2A2$.B!\n"
POUR = (
    "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
    "var a={0,1,2}\nvar b={0,1,2}\nvar c={0,1,2}\n0,1,a,b,c,1\n"
)
FALL = POUR + "1,a,b,0,c,0\n"
SAND = f"@RULE Sand\n@TABLE\n{FALL}"
FROST = (
    "@RULE Frost\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,1\n"
)
NAMES = ["Salt&Sand", "[a]", "~a", "a!", "$a$", "C#", "a,b;c", "50%", "a@b", "{a}^`", "砂"]
# A rule's name, its file, and the population that Golly has at generation 5.
RULES = [
    ("Draft", f"@RULE Draft\n@TABLE old\n{POUR}@TABLE\n{FALL}", 3),
    ("Draft", f"@RULE Draft\n@TABLE # old\n{POUR}@TABLE\n{FALL}", 3),
    ("Draft", f"@RULE Draft\n @TABLE\n{POUR}@TABLE\n{FALL}", 3),
    ("Prose", f"@RULE Prose\n@TREE data could be made from it.\n\n@TABLE\n{POUR}", 9),
    *((name, f"@RULE {name}\n@TABLE\n{POUR}", 9) for name in NAMES),
]


def beside_its_rule(folder, name, rule, cells=CELLS):
    (folder / f"{name}.rule").write_text(rule, "utf-8")
    (folder / "a.rle").write_text(cells.format(name), "utf-8")
    return life.load(folder / "a.rle")


@pytest.mark.parametrize("kind", ["rle", "macrocell"])
def test_a_file_is_refused_wherever_it_is_cut(kind, tmp_path):
    pattern = beside_its_rule(tmp_path, "Sand", SAND + "@COLORS\n1 200 200 100\n")
    text = pattern.dumps(kind).rstrip()
    for end in range(text.index("\n"), len(text)):
        with pytest.raises(ValueError, match=r"line 1: the rule .* is cut short"):
            life.loads(text[:end], rules=tmp_path)


@pytest.mark.parametrize("margin", ["    ", "\t", "> "])
@pytest.mark.parametrize("kind", ["rle", "macrocell"])
def test_an_indented_paste_keeps_its_rule(kind, margin):
    pattern = life.loads(CELLS.format("Sand") + SAND.replace("\n", f"\n{'long' * 999}\n", 1))
    assert (
        life.loads("".join(margin + line for line in pattern.dumps(kind).splitlines(True)))
        == pattern
    )


@pytest.mark.parametrize("kind", ["rle", "macrocell"])
def test_a_missing_line_is_refused_with_advice_that_works(kind):
    lines = life.loads(CELLS.format("Sand") + SAND).dumps(kind).splitlines()
    text = "\n".join(line for line in lines if not line.endswith("0,1,a,b,c,1")) + "\n"
    with pytest.raises(ValueError, match="remove 'RuleLength=") as refusal:
        life.loads(text)
    assert life.loads(text.replace(str(refusal.value).split("'")[1], "")).advance(5).population == 1


@pytest.mark.parametrize(
    "change",
    [
        str.strip,
        lambda text: text.replace("\n", " \r\n"),
        lambda text: "Look:\n> " + text.replace("\n", "\n> "),
        lambda text: f"[code]{text}[/code]",
        lambda text: text.replace("é", "\udce9"),
    ],
)
def test_an_untidy_copy_is_whole(change):
    pattern = life.loads(CELLS.format("Sand") + SAND.replace("@TABLE", "By René.\n@TABLE"))
    assert life.loads(change(pattern.dumps())) == pattern


def test_what_version_0_2_wrote_opens():
    for name in "sand_0.2.0.rle", "sand_0.2.0.mc":
        assert life.load(DATA / name) == life.loads(CELLS.format("Sand") + SAND)
    frost = life.load(DATA / "frost_0.2.0.mc")
    stored = pickle.loads((DATA / "frost_0.2.0.pickle").read_bytes())
    assert (stored, stored.name, frost.advance(5).population) == (frost, "Seed", 37)


@pytest.mark.parametrize("name", ["sand_0.2.0.rle", "sand_0.2.0.mc"])
@pytest.mark.parametrize("last", ["@RULE Sa", "@RULE Sand\n", "@TAB", "var b={0,1", "1,a,b,0"])
def test_a_cut_in_a_file_of_version_0_2_is_refused_where_it_shows(name, last, tmp_path):
    (tmp_path / "Sand.rule").write_text(SAND)
    text = (DATA / name).read_text()
    (tmp_path / name).write_text(text[: text.index(last) + len(last)])
    with pytest.raises(ValueError, match=r"cut short|6 entries, not 4"):
        life.load(tmp_path / name)


@pytest.mark.parametrize(("name", "rule", "population"), RULES)
def test_headings_and_names(name, rule, population, tmp_path):
    pattern = beside_its_rule(tmp_path, name, rule)
    assert (pattern.rule, pattern.advance(5).population) == (name, population)
    assert life.loads(f"x=2,y=3,rule={name}\n2A2$.B!", rules=tmp_path) == pattern
    for kind in "rle", "macrocell":
        assert life.loads(pattern.dumps(kind)) == pattern
    assert pickle.loads(pickle.dumps(pattern.rule)) == name


def test_sentences_that_start_like_headings_stay_in_the_description(tmp_path):
    prose = "@COLORS are below.\n@TREE data is not.\nBy A. Person.\n"
    rule = life.Rule.from_text(SAND.replace("@TABLE", prose + "@TABLE") + "@COLORS\n1 1 2 3")
    assert (rule.colors[1], "By A. Person." in rule.source) == ((1, 2, 3), True)
    assert life.Rule.from_text(rule.source).source == rule.source
    (tmp_path / "Sand.rule").write_text(SAND)
    recoloured = life.loads(f"{CELLS.format('Sand')}@RULE Sand\n{prose}", rules=tmp_path)
    assert recoloured.advance(5).population == 3


def test_a_heading_with_words_serves_if_there_is_no_other():
    assert life.Rule.from_text(SAND.replace("@TABLE", "@TABLE new")) == life.Rule.from_text(SAND)


@pytest.mark.system
@pytest.mark.parametrize(("name", "rule"), [row[:2] for row in RULES] + [("Frost", FROST)])
def test_golly_agrees_and_opens_what_we_save(name, rule, tmp_path):
    cells = "x = 1, y = 1, rule = {}\no!\n" if rule == FROST else CELLS
    pattern = beside_its_rule(tmp_path, name, rule, cells)
    assert_golly_agrees(tmp_path / "a.rle", pattern, 5, tmp_path)
    for path in tmp_path / "b.rle", tmp_path / "b.mc":
        pattern.shift(-40, 7).save(path)
        assert_golly_agrees(path, pattern.shift(-40, 7), 5, tmp_path)


def test_a_two_state_table_has_no_pictures_in_macrocell():
    text = life.loads(f"x = 1, y = 1, rule = Frost\no!\n{FROST}").dumps("macrocell")
    assert "\n1 0 0 1 0\n" in text
    assert "$" not in text
