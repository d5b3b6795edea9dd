"""`fill` and `design` keep their best fill when they are stopped."""

import json
import signal

import pytest

from fastcore.words import Grid
from fastcore.words._filler.verifying import Verification
from tests.cli.pseudo_terminal import PseudoTerminal

pytestmark = pytest.mark.native

# The command as it is, except that it says when it has a fill to lose.
ANNOUNCING = """
import sys
from fastcore.cli.main import main
from fastcore.words._filler import improving

def improve(*arguments, improve=improving.improve):
    print("improving", file=sys.stderr, flush=True)
    return improve(*arguments)

improving.improve = improve
main(sys.argv[1:])
"""


def improving(folder, *arguments, **more):
    options = ("--improve", 600, "-o", "x.ipuz", "-o", "x.txt")
    return PseudoTerminal("-c", ANNOUNCING, *arguments, *options, module=None, cwd=folder, **more)


def saved(folder):
    assert sorted(path.name for path in folder.iterdir()) == ["x.ipuz", "x.txt"]
    grid = Grid.load(folder / "x.ipuz")
    assert "." not in str(grid)
    assert str(grid).lower() == str(Grid.load(folder / "x.txt"))
    return str(grid).lower().replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("arguments", "signals"),
    [
        (["fill"], ["SIGINT"]),
        (["fill"], ["SIGHUP", "SIGINT", "SIGTERM"] * 10),
        (["design", "--size", 7], ["SIGTERM"]),
    ],
)
def test_signals(tmp_path, arguments, signals):
    with improving(tmp_path, *arguments) as terminal:
        terminal.expect("improving")
        for name in signals:
            terminal.process.send_signal(getattr(signal, name))
            terminal.read(0.002)
        assert terminal.wait() != 0
        assert saved(tmp_path) in terminal.output


@pytest.mark.parametrize(("key", "status"), [("\x03", 130), ("q", 1)])
def test_leaving_the_live_view(tmp_path, key, status):
    with improving(tmp_path, "fill", "--live") as terminal:
        terminal.expect("placed")
        terminal.press("f")
        terminal.expect("improving")
        terminal.press(key)
        assert terminal.wait() == status
        assert terminal.is_restored()
        assert saved(tmp_path) in terminal.output


@pytest.mark.parametrize("live", [[], ["--live"]])
def test_closing_the_terminal(tmp_path, live):
    with improving(tmp_path, "fill", *live) as terminal:
        if live:
            terminal.expect("placed")
            terminal.press("f")
        terminal.expect("improving")
        terminal.hang_up()
        assert terminal.wait() != 0
        saved(tmp_path)


def test_ctrl_c_before_any_fill_saves_nothing(tmp_path):
    with improving(tmp_path, "fill", "-x", 9, "--trace") as terminal:
        terminal.expect("+ ")
        terminal.press("\x03")
        assert (terminal.wait(), list(tmp_path.iterdir())) == (130, [])


def test_ctrl_c_loses_no_fill_of_a_json_list(cli, monkeypatch):
    def fills(*arguments, **options):
        yield Grid(["cat"])
        raise KeyboardInterrupt

    monkeypatch.setattr("fastcore.words.fills", fills)
    status, out, _ = cli("fill", "-n", 2, "--json")
    assert (status, json.loads(out)) == (130, {"status": "stopped", "fills": [["cat"]]})


def test_a_signal_loses_no_verdict_on_a_candidate(cli, monkeypatch):
    listing = ("fill", "-x", 3, "--candidates", "1A", "--limit", 9, "--verify", "--json")
    listing += ("--exclude", cli(*listing[:5], "--limit", 1)[1])
    whole, decided, settle = json.loads(cli(*listing)[1]), [], Verification._settle

    def settle_three(self, word, fill):
        settle(self, word, fill)
        decided.append(self.solver.problem.spell(self.index, word))
        if len(decided) == 3:
            signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(Verification, "_settle", settle_three)
    status, out, _ = cli(*listing)
    report = json.loads(out)
    assert (status, report["status"], len(report["undecided"])) == (143, "stopped", 6)
    assert report["fills"] == {w: rows for w, rows in whole["fills"].items() if w in decided} != {}
    assert report["candidates"] == list(report["fills"])
    assert listing[-1].strip() not in report["undecided"]
