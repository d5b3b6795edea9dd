"""Where a rule's file is looked for, and how a rule travels with its pattern."""

import os
import pickle
from pathlib import Path

import pytest

from fastcore import life
from tests.life.rules.samples import SIGNALS, WIRE

SIGNALS_RULE = life.Rule.from_text(SIGNALS)
FROZEN = SIGNALS.replace("1,a,b,c,2,2", "")
WIREWORLD = """@RULE WireWorld
@TABLE
n_states:4
neighborhood:Moore
symmetries:permute
var a={0,1,2,3}
"""
WIREWORLD += "".join(f"var {name}={{a}}\nvar {name.upper()}={{0,2,3}}\n" for name in "bcdefgh")
WIREWORLD += "1,a,b,c,d,e,f,g,h,2\n2,a,b,c,d,e,f,g,h,3\n3,1,a,C,D,E,F,G,H,1\n"


@pytest.fixture(autouse=True)
def _alone(tmp_path, monkeypatch):
    monkeypatch.delenv("FASTCORE_RULES", raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def runs(pattern):
    return pattern.advance(2).to_array().tolist() == [[1, 3, 2, 1, 1]]


def test_the_order_of_the_search(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv("FASTCORE_RULES", f"{tmp_path / 'none'}{os.pathsep}{tmp_path / 'env'}")
    path = write(tmp_path / "beside/wire.rle", WIRE)
    (tmp_path / "given").mkdir()
    for folder in "home/.golly/Rules", "env", "beside", "given":
        file = write(tmp_path / folder / "Signals.rule", SIGNALS)
        assert runs(life.load(path, rules=[tmp_path / "given"])), folder
        file.write_text(FROZEN)
        assert not runs(life.load(path, rules=tmp_path / "given")), folder


def test_a_name_works_wherever_a_rule_does(tmp_path, monkeypatch):
    file = write(tmp_path / "Signals.rule", SIGNALS)
    assert runs(life.loads(WIRE, rules=file))
    assert life.Rule.from_name("signals:t9,1", rules=str(tmp_path)) == SIGNALS_RULE.on("T9,1")
    monkeypatch.setenv("FASTCORE_RULES", str(tmp_path))
    assert life.step([[2, 1]], rule="Signals").tolist() == [[3, 2]]


def test_an_older_file_holds_a_bare_table(tmp_path):
    table = SIGNALS[SIGNALS.index("n_states") : SIGNALS.index("@COLORS")]
    file = write(tmp_path / "Signals.table", f"\ufeff{table}")
    assert life.load_rule(file) == life.Rule.from_name("Signals", rules=tmp_path) == SIGNALS_RULE
    file.write_text(table.replace("none", "some"))
    with pytest.raises(ValueError, match=r"Signals\.table, line 3: symmetries"):
        life.load_rule(file)


@pytest.mark.parametrize("suffix", [".rule", ".table"])
def test_a_name_is_spelled_as_stored_on_a_disk_that_ignores_case(tmp_path, monkeypatch, suffix):
    table = SIGNALS[SIGNALS.index("n_states") : SIGNALS.index("@COLORS")]
    file = write(tmp_path / f"Signals{suffix}", SIGNALS if suffix == ".rule" else table)

    def ignoring_case(call):
        def wrapped(path, *arguments, **options):
            is_alike = str(path).lower() == str(file).lower()
            return call(file if is_alike else path, *arguments, **options)

        return wrapped

    monkeypatch.setattr(os, "stat", ignoring_case(os.stat))
    monkeypatch.setattr(Path, "open", ignoring_case(Path.open))
    assert str(life.Rule.from_name("sIGNALS", rules=tmp_path)) == "Signals"
    assert str(life.load_rule(tmp_path / f"signals{suffix}")) == "Signals"


def test_a_missing_rule_is_named_with_where_we_looked(tmp_path, monkeypatch):
    monkeypatch.setenv("FASTCORE_RULES", str(tmp_path / "env"))
    path = write(tmp_path / "beside/wire.rle", WIRE)
    (tmp_path / "given").mkdir()
    with pytest.raises(ValueError, match=r"line 1: .* no Signals\.rule .*given, .*beside, .*env, "):
        life.load(path, rules=tmp_path / "given")


def test_a_mistyped_place_is_not_passed_over_for_another_rule(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"Singals\.rule"):
        life.loads(WIRE + SIGNALS, rules=tmp_path / "Singals.rule")


def test_a_fault_in_the_rule_of_a_pattern_names_both_lines(tmp_path):
    write(tmp_path / "Signals.rule", SIGNALS.replace("1,a,b,c,2,2", "1,a,b,c,2,7"))
    with pytest.raises(ValueError, match=r"wire\.rle, line 1: .*Signals\.rule, line 11: a state"):
        life.load(write(tmp_path / "wire.rle", WIRE))


@pytest.mark.parametrize("name", ["../Signals", "below/Signals", "below\\Signals", "{}/Signals"])
def test_a_name_is_never_a_path(name, tmp_path):
    for folder in tmp_path, tmp_path / "beside/below":
        write(folder / "Signals.rule", SIGNALS)
    path = write(tmp_path / "beside/wire.rle", WIRE.replace("Signals", name.format(tmp_path)))
    with pytest.raises(ValueError, match="is not supported"):
        life.load(path)


def test_a_files_name_points_to_load_rule():
    with pytest.raises(ValueError, match="load_rule reads a file"):
        life.step([[1]], rule="Signals.rule")


def test_colors_may_come_from_another_file(tmp_path):
    write(tmp_path / "a/Signals-2.rule", SIGNALS[: SIGNALS.index("@COLORS")].replace("ls", "ls-2"))
    write(tmp_path / "a/Signals-shared.rule", "@RULE Signals-shared\n@COLORS\n0 1 2 3")
    assert life.load_rule(tmp_path / "a/Signals-2.rule").colors[0] == (1, 2, 3)
    write(tmp_path / "b/Signals-2.rule", "@RULE Signals-2\n@COLORS\n0 4 5 6")
    rule = life.Rule.from_name("Signals-2", rules=[tmp_path / "b", tmp_path / "a"])
    assert pickle.loads(pickle.dumps(rule)).colors[0] == (4, 5, 6)


def test_a_file_beside_the_pattern_may_change_wireworld(tmp_path):
    path = write(tmp_path / "wire.rle", "x = 3, y = 1, rule = WireWorld\nACA!")
    built_in = life.load(path)
    write(tmp_path / "WireWorld.rule", WIREWORLD)
    assert life.load(path) == built_in
    write(tmp_path / "WireWorld.rule", WIREWORLD.replace("3,1,a,", "3,1,B,"))
    assert built_in.advance(1).to_array().tolist() == [[2, 1, 2]]
    assert life.load(path).advance(1).to_array().tolist() == [[2, 3, 2]]


@pytest.mark.parametrize("suffix", [".rle", ".mc.gz"])
@pytest.mark.parametrize("name", ["Signals", "Life", "W30"])
def test_a_saved_pattern_opens_anywhere(suffix, name, tmp_path):
    rule = life.Rule.from_text(SIGNALS.replace("Signals", name)).on("T7,3")
    pattern = life.Pattern.from_array([[2, 1, 1, 1, 1]], rule=rule).with_notes(comments="@RULE x")
    pattern.save(tmp_path / f"wire{suffix}")
    write(tmp_path / f"{name}.rule", FROZEN)
    again = life.load(tmp_path / f"wire{suffix}")
    assert (again, again.dumps(), runs(again)) == (pattern, pattern.dumps(), True)


def test_no_line_of_a_carried_rule_is_too_long_for_golly():
    rule = life.Rule.from_text(SIGNALS.replace("@TABLE", "#+ 🙂" * 4000 + "\n\n@TABLE"))
    text = life.Pattern.from_array([[2, 1]], rule=rule).dumps("macrocell")
    assert max(map(len, text.encode().splitlines())) < 10_000
    assert life.Rule.from_name(life.loads(text).rule).source == rule.source


def test_a_carried_rule_gives_way_to_one_that_is_asked_for(tmp_path):
    text = f"Try this: [code]{WIRE}\n{SIGNALS}[/code]"
    assert runs(life.loads(text))
    assert not runs(life.loads(text, rules=write(tmp_path / "Signals.rule", FROZEN).parent))
    with pytest.raises(ValueError, match=r"the text, line 5: n_states"):
        life.loads(f"{WIRE}@RULE Signals\n@TABLE\nn_states:1")
    with pytest.raises(ValueError, match="load_rule reads it"):
        life.loads(SIGNALS)


def test_pickles_and_names_carry_the_rule(tmp_path):
    file = write(tmp_path / "Signals.rule", SIGNALS)
    pattern = life.load(write(tmp_path / "wire.rle", WIRE))
    world = life.World([[2, 1, 1]], rule=life.load_rule(file).on(":P3,1"))
    stored = pickle.dumps((pattern, world, pattern.rule, SIGNALS_RULE.on("T4,4")))
    file.unlink()
    assert b"_rules" not in stored
    again, world, name, rule = pickle.loads(stored)
    assert (again, name, rule) == (pattern, "Signals", SIGNALS_RULE.on("T4,4"))
    world.step()
    assert world.cells.tolist() == life.step([[2, 1, 1]], rule=name).tolist() == [[3, 2, 1]]


def test_rules_of_one_name_may_differ():
    first, second = (life.loads(WIRE + text) for text in (SIGNALS, FROZEN))
    assert first != second
    assert second.with_rule(first.rule) == first


def test_bad_arguments():
    with pytest.raises(TypeError, match="rules must be a folder"):
        life.loads(WIRE, rules=3)
    with pytest.raises(TypeError, match="load_rule reads a file"):
        life.Rule.from_text(b"@RULE")
    with pytest.raises(TypeError, match="grid must be"):
        SIGNALS_RULE.on((3, 3))
