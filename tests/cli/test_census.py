import json
import signal
import time
from importlib import import_module

import numpy as np
import pytest
from PIL import Image

from fastcore import life
from fastcore.cli.census.gallery import chosen, rarity
from fastcore.life._objects.names import NAMES
from tests.cli.pseudo_terminal import PseudoTerminal


def test_the_table_and_the_picture(cli, tmp_path):
    status, out, err = cli("census", "1e2", "--seed", "pea", "--start", 5)
    found = life.census(100, seed="pea", start=5)
    assert (status, err) == (0, "")
    rows = [line.split() for line in out.splitlines() if line.startswith("x")]
    assert [(row[0], row[-2], row[-1]) for row in rows] == [
        (code, found.samples[code][0], f"{count:,}") for code, count in found.counts.items()
    ]
    assert rows[0][1] == "block"
    assert ["xq4_153", "glider", "c/4", "diagonal"] in [row[:4] for row in rows]
    assert out.endswith("drawn in census.png\n")
    with Image.open(tmp_path / "census.png") as picture:
        card = np.asarray(picture)[52:232, 16:196]
    rarest = life.Pattern.from_apgcode(min(found.counts, key=lambda code: rarity(found, code)))
    assert (card == life.draw([[1]])).all(axis=2).sum() == rarest.population * 15 * 15


def test_json_holds_the_whole_census(cli, tmp_path):
    options = ["-r", "23/36", "--symmetry", "C2_4", "--json", "--no-picture"]
    report = json.loads(cli("census", 20, *options).out)
    found = life.census(20, rule="B36/S23", symmetry="C2_4")
    assert report.pop("seconds") > 0
    assert report == json.loads(json.dumps(vars(found))) | {"seed": "", "start": 0, "wrote": []}
    assert list(tmp_path.iterdir()) == []


def test_a_long_table_keeps_both_ends(cli):
    arguments = "census", 30, "-r", "B45/S0123", "--no-picture"
    short, whole = (
        [line.split() for line in out.splitlines()[2:-2]]
        for _, out, _ in [cli(*arguments), cli(*arguments, "--all")]
    )
    assert (short[:30], short[-20:]) == (whole[:30], whole[-20:])
    assert (len(short), short[30][0]) == (51, f"({len(whole) - 50}")


@pytest.mark.parametrize(("rule", "shown"), [("B3/S12345", "zz_GROWS"), ("B/S", "Objects: 0.")])
def test_soups_that_leave_no_objects(cli, tmp_path, rule, shown):
    status, out, _ = cli("census", 1, "-r", rule, "--seed", "\x1b[31m\n" * 3, "-o", "finds.gif")
    assert (status, shown in out, "\x1b" in out) == (0, True, False)
    assert (tmp_path / "finds.gif").exists()


def test_the_picture_never_drops_a_ship_for_a_still_life():
    counts = {"xq4_153": 900, "xp2_7": 800} | {f"xs{n}_1": n for n in range(30, 0, -1)}
    found = life.Census("B3/S23", "C1", 1, counts, {})
    assert chosen(found) == [*(f"xs{n}_1" for n in range(1, 18)), "xq4_153"]


def test_resuming(cli, tmp_path):
    options = "--resume", "kept.json", "--no-picture"
    assert cli("census", 10, "--start", 5, *options).status == 0
    assert "Soups: 30, of which 20 were run in" in cli("census", 30, *options).out
    (tmp_path / "printed.json").write_text(cli("census", 3, "--json", *options).out)
    for name in "kept.json", "printed.json":
        found = life.Census.load(tmp_path / name)
        assert (found, found.record) == (life.census(30), (("", 0, 30),))
    status, _, err = cli("census", 3, "-r", "B36/S23", *options)
    assert (status, "kept.json: holds a census of the rule 'B3/S23'" in err) == (2, True)


def test_a_seed_of_digits_is_text(cli):
    for text, seed in ("7", "7"), ("7:", 7):
        report = json.loads(cli("census", 3, "--seed", text, "--json", "--no-picture").out)
        assert report["counts"] == life.census(3, seed=seed).counts


def test_ctrl_c_keeps_what_was_found(cli, tmp_path, monkeypatch):
    def census(soups, *, real=life.census, progress=None, **options):
        def interrupt(done):
            if done == 48:
                signal.raise_signal(signal.SIGINT)
            progress(done)

        return real(min(soups, 48), progress=progress and interrupt, threads=1)

    monkeypatch.setattr(import_module("fastcore.life"), "census", census)
    status, out, _ = cli("census", "1e9")
    assert (status, "Soups: 48 " in out, "use --start 48" in out) == (130, True, True)
    assert (tmp_path / "census.png").exists()


def _signal_until_it_ends(terminal):
    terminal.process.terminate()
    while terminal.process.poll() is None:
        terminal.read()
        time.sleep(0.005)
        terminal.process.send_signal(signal.SIGINT)


@pytest.mark.native
@pytest.mark.parametrize(
    ("stop", "status"),
    [
        (lambda terminal: terminal.press("\x03"), 130),
        (lambda terminal: terminal.process.terminate(), 143),
        (PseudoTerminal.hang_up, 129),
        (_signal_until_it_ends, None),
    ],
    ids=["ctrl-c", "sigterm", "closed terminal", "many"],
)
def test_a_signal_leaves_the_report(tmp_path, stop, status):
    path = tmp_path / "report.json"
    arguments = "census", "1e9", "--json", "--threads", 2
    with path.open("w") as out, PseudoTerminal(*arguments, cwd=tmp_path, stdout=out) as terminal:
        terminal.expect("Soups")
        stop(terminal)
        assert terminal.wait() == status if status else terminal.wait() != 0
    report = json.loads(path.read_text())
    assert report["counts"] == life.census(report["soups"]).counts
    files = {file.name for file in tmp_path.iterdir()} - {path.name}
    assert files == set(report["wrote"])
    assert files == {"census.png"} or not status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["many"], "no count of soups"),
        (["0"], "at least 1"),
        (["1e12", "-r", "B03/S23"], "has B0"),
        (["1e12", "--symmetry", "D3"], "one of 'C1'"),
        (["1e12", "-o", "finds.rle"], "no picture format"),
        (["1e12", "-o", "missing/finds.png"], "no folder"),
        (["1e12", "-o", "finds.png", "--no-picture"], "either"),
        (["1e12", "--resume", "census.png"], "also the census"),
        (["1e12", "--resume", "-"], "needs a file"),
    ],
)
def test_mistakes_are_refused_before_the_work(cli, arguments, message):
    status, out, err = cli("census", *arguments)
    assert (status, out, message in err) == (2, "", True)


def test_each_common_name_belongs_to_one_object():
    for code in NAMES:
        assert life.Pattern.from_apgcode(code).settle() == (0, {code: 1})
