"""The record of a census's soups, and its file."""

import itertools
import json
import pickle
import random
import sys
from pathlib import Path

import pytest

from fastcore import life
from fastcore.life._censuses import records

DATA = Path(__file__).parents[1] / "data"


def texts(*runs):
    return [f"{seed}{start + n}" for seed, start, soups in runs for n in range(soups)]


def test_records_agree_with_sets_of_texts():
    dice, refused = random.Random(0), 0
    seeds = ["", "1", "0", "10", "a", "a1", "a0", "a!", "a1:", "1:"]
    for _ in range(400):
        record = ()
        for _ in range(5):
            run = dice.choice(seeds), dice.choice([0, 5, 10, 95, 100]), dice.choice([0, 1, 5, 20])
            held, new = set(texts(*record)), texts(run)
            gaps = records.lacking(record, run)
            assert [f"{run[0]}{n}" for gap in gaps for n in gap] == [
                t for t in new if t not in held
            ]
            if held.isdisjoint(new):
                record = records.joined(record, records.record_of([run]))
                assert sorted(texts(*record)) == sorted([*held, *new])
            else:
                refused += 1
                with pytest.raises(ValueError, match="count twice"):
                    records.joined(record, (run,))
        assert record == records.record_of(record)
        order = sorted(set(texts(*record)), key=lambda text: records.sample_order(record, text))
        assert order == texts(*record)
    assert refused > 50


def test_a_sum_is_the_same_in_any_order():
    runs = [("a", 9, 2), ("a", 100, 1), ("a1", 1, 2), ("a", 8, 1)]
    parts = [life.census(soups, seed=seed, start=start) for seed, start, soups in runs]
    assert len({repr(vars(sum(order))) for order in itertools.permutations(parts)}) == 1
    assert sum(parts).record == (("a", 8, 3), ("a", 100, 1), ("a1", 1, 2))
    assert (parts[2] + parts[1]).samples["xs4_33"] == ("a100", "a11", "a12")


def test_no_soup_counts_twice():
    found = life.census(3, seed="pea", start=9)
    with pytest.raises(ValueError, match="soup 11 of the seed 'pea' would count twice"):
        found + life.census(2, seed="pea", start=11)
    with pytest.raises(ValueError, match=r"seed 'pea1'.*seed 'pea'|seed 'pea'.*seed 'pea1'"):
        found + life.census(1, seed="pea1")


@pytest.mark.parametrize("name", ["kept.json", "kept.json.gz"])
def test_a_census_saves_and_loads(name, tmp_path):
    found = life.census(4, seed="süß", start=10**30, symmetry="C2_4")
    found += life.census(2, seed=7, symmetry="C2_4")
    found.save(tmp_path / name)
    assert repr(vars(life.Census.load(tmp_path / name))) == repr(vars(found))


def test_a_file_carries_a_rule_table(tmp_path):
    table = "n_states:2\nneighborhood:Moore\nsymmetries:permute\n1000000000\n"
    rule = life.Rule.from_text(f"@RULE Lonely\n@TABLE\n{table}")
    life.census(1, rule=rule).save(tmp_path / "kept.json")
    assert life.Rule.from_name(life.Census.load(tmp_path / "kept.json").rule) == rule


def test_what_the_last_release_stored_opens(tmp_path):
    same, more = life.census(3, seed="old1", start=9), life.census(2, seed="old1", start=12)
    printed = life.Census.load(DATA / "census_0.2.0.json")
    assert vars(printed) == vars(same)
    pickled = pickle.loads((DATA / "census_0.2.0.pickle").read_bytes())
    assert (pickled, pickled.record, (pickled + same).soups) == (same, (), 6)
    assert pickled + more == more + pickled
    pickled.save(tmp_path / "old.json")
    assert life.Census.load(tmp_path / "old.json") == same
    with pytest.raises(ValueError, match="does not record all of its soups"):
        life.census(1, resume=tmp_path / "old.json")


def test_resuming_runs_only_what_the_file_lacks(tmp_path, threads):
    path, seen = tmp_path / "kept.json", []
    (life.census(3, seed="a", start=4) + life.census(2, seed="a1") + life.census(1)).save(path)
    found = life.census(15, seed="a", resume=path, threads=threads, progress=seen.append)
    assert found.counts == (life.census(15, seed="a") + life.census(1)).counts
    assert (found.soups, seen[-1], vars(life.Census.load(path))) == (16, 15, vars(found))
    assert life.census(0, resume=path) == found


def test_the_file_is_kept_up_during_a_search_and_after_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(sys.modules["fastcore.life.census"], "_SAVE_SECONDS", 0)
    path, seen = tmp_path / "kept.json", []

    def progress(done):
        seen.append(life.Census.load(path).soups)
        if done:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        life.census(10**9, resume=path, progress=progress, threads=1)
    kept = life.Census.load(path)
    assert 0 < seen[-1] <= kept.soups
    assert vars(kept) == vars(life.census(kept.soups))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"soups": 1.5}, "soups must be an integer"),
        ({"soups": 2, "record": [["", 0, 3]]}, "more soups"),
        ({"record": [["", 0, 1], ["", 0, 1]]}, "count twice"),
        ({"record": [["", 0]]}, "seed, start, soups"),
        ({"counts": {"<b>": 1}}, "not an object's code"),
        ({"samples": {}}, "samples of"),
        ({"symmetry": "C3"}, "symmetry"),
        ({"rule": None}, "rule must hold text"),
    ],
)
def test_a_bad_file_is_refused_and_left_alone(change, message, tmp_path):
    path = tmp_path / "bad.json"
    text = json.dumps(json.loads((DATA / "census_0.2.0.json").read_text()) | change)
    for content, reason in (text, message), (text[:-9], "line 1.*cut short"):
        path.write_text(content)
        with pytest.raises(ValueError, match=rf"bad\.json.*{reason}"):
            life.census(1, resume=path)
        assert path.read_text() == content


def test_the_table_and_what_a_notebook_shows():
    found = life.census(20, seed="<i>")
    rows = {row["apgcode"]: row for row in found.table()}
    assert [(code, row["count"]) for code, row in rows.items()] == list(found.counts.items())
    assert (rows["xs4_33"]["name"], rows["xs4_33"]["speed"]) == ("block", None)
    html = found._repr_html_()
    assert (html.count("<img"), "c/4 diagonal" in html, "<i>" in html) == (len(rows), True, False)


def test_a_search_does_not_replace_what_another_has_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(sys.modules["fastcore.life.census"], "_SAVE_SECONDS", float("inf"))
    path = tmp_path / "shared.json"

    def meanwhile(done):
        life.census(3, seed="other", resume=path)
        raise KeyboardInterrupt

    with pytest.raises(ValueError, match="another search has saved"):
        life.census(10**9, seed="mine", resume=path, progress=meanwhile, threads=1)
    assert life.Census.load(path).record == (("other", 0, 3),)
