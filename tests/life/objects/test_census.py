import itertools
import math
import pickle
import threading
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from fastcore import life, runtime
from fastcore.life._objects import searching
from fastcore.life._objects.counting import ObjectCounter
from fastcore.life._objects.soups import SYMMETRIES, images, soup_bits
from pyref import census as reference
from tests import support
from tests.life.samples import cells_of

BENCHSEED = [
    line.split() for line in Path(__file__).with_name("benchseed.tsv").read_text().splitlines()[3:]
]


@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_soups(symmetry):
    for text in "", "benchseed7", "süß 🍲":
        assert set(cells_of(life.soup(text, symmetry=symmetry))) == reference.soup(text, symmetry)
    assert symmetry in life.soup.__doc__


def test_a_soup_reads_its_hash_from_the_top_left():
    rows = life.soup("abc", rule="23/36").to_array((0, 0, 16, 2))
    assert "".join(map(str, rows.flat)) == f"{0xBA7816BF:032b}"
    assert life.soup("abc", rule="23/36").rule == "B36/S23"


@pytest.mark.parametrize(
    ("rule", "symmetry"),
    [("B3/S23", "C1"), ("B3/S23", "D8_1"), ("B3678/S34678", "C2_4"), ("B2-a/S12", "D2_x")],
)
def test_a_census_holds_what_its_soups_end_as(rule, symmetry):
    counts, samples = Counter(), {}
    for text in (f"pea{number}" for number in range(95, 125)):
        # Another engine runs the soup, so that only the naming is shared.
        ash = life.soup(text, symmetry=symmetry, rule=rule).advance(12_000).settle()
        assert ash.lifespan == 0
        counts.update(ash.objects)
        for name in ash.objects:
            samples[name] = (*samples.get(name, ()), text)[:3]
    found = life.census(30, seed="pea", start=95, rule=rule, symmetry=symmetry)
    assert found == life.Census(rule, symmetry, 30, counts, samples)
    assert list(found.counts.values()) == sorted(counts.values(), reverse=True)


def test_every_kind_of_object_in_benchseed():
    """`make bench ARGS="-m slow"` checks the counts of all the soups."""
    assert len(BENCHSEED) == 104
    for code, _, number in BENCHSEED:
        assert code in life.census(1, seed="benchseed", start=int(number)).counts


@pytest.mark.parametrize(
    ("rule", "text", "name"),
    [
        ("B3/S23", "benchseed194768", "zz_GROWS"),  # A switch engine.
        ("B36/S23", "42", "zz_GROWS"),  # A replicator.
        ("B2/S", "0", "zz_GROWS"),
        ("B4567/S2345", "0", "zz_UNSETTLED"),  # Chaos that cannot leave its box.
    ],
)
def test_a_soup_that_does_not_settle_adds_only_its_name(rule, text, name):
    found = life.census(1, seed=text[:-1], start=int(text[-1]), rule=rule)
    assert (found.counts, found.samples) == ({name: 1}, {name: (text,)})


def test_the_same_on_any_threads(threads):
    found = life.census(150, rule="B36/S125", threads=threads)
    assert repr(vars(found)) == repr(vars(life.census(150, rule="B36/S125", threads=1)))


def test_a_few_soups_of_a_rule_that_may_be_slow_get_threads(monkeypatch):
    teams = []
    monkeypatch.setattr(searching.SoupSearch, "run", lambda _, team, *rest: teams.append(team))
    life.census(16)
    life.census(16, rule="B37/S23")
    assert teams == [1, min(runtime.info().threads, 16)]


def test_a_thread_can_be_stopped_while_it_names_its_objects():
    counter = ObjectCounter(life.soup("")._rule, math.inf)
    counter.add_soups(soup_bits("abcdefgh", "C1"), images("C1"), 0, searching.CACHE_BYTES)
    counter.cancel()
    with pytest.raises(TimeoutError):
        counter.take_counts()


def test_a_full_cache_changes_nothing():
    whole = life.census(300, rule="B45/S0123", threads=1)
    search = searching.SoupSearch(
        300, str, life.Rule.from_name(whole.rule), "C1", cache_bytes=20_000
    )
    search.run(2, lambda done: None, math.inf)
    assert repr(search.found()) == repr((300, whole.counts, whole.samples))


def test_censuses_add_up():
    parts = [life.census(count, start=start) for start, count in [(0, 2), (2, 0), (2, 40), (42, 8)]]
    whole = life.census(50)
    assert sum(parts) == parts[0] + parts[2] + parts[3] == whole
    assert list(sum(parts).counts) == list(sum(parts).samples) == list(whole.counts)
    assert parts[1] == life.Census("B3/S23", "C1", 0, {}, {})
    for other in life.census(0, rule="B36/S23"), life.census(0, symmetry="D8_1"):
        with pytest.raises(ValueError, match="cannot be added"):
            whole + other
    with pytest.raises(TypeError):
        1 + whole


def test_pickles():
    for value in life.census(5), life.soup("x").settle(), life.census, life.soup:
        assert pickle.loads(pickle.dumps(value)) == value


def test_integer_seeds_share_no_soup():
    def first_soups(seed):
        return {life.census(1, seed=seed, start=n).samples.popitem()[1][0] for n in range(12)}

    seeds = [1, 11, -1, 0, 10**5000, 10**5000 + 1]
    assert len(set().union(*map(first_soups, seeds))) == 12 * len(seeds)
    assert life.census(5, seed=np.int8(7)) == life.census(5, seed="7:")
    assert (life.soup(7), life.soup(7).name) == (life.soup("7:0"), "7:0")


def test_a_fresh_seed_can_be_read_back():
    found, soup = life.census(9, seed=None), life.soup(None)
    sample = found.samples["xs4_33"][0]
    assert found == life.census(9, seed=int(sample.partition(":")[0])) != life.census(9, seed=None)
    assert soup == life.soup(soup.name) != life.soup(None)


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23"])
def test_a_timeout_gives_the_first_soups(threads, rule):
    timeout = 0.02
    while not (found := life.census(10**12, rule=rule, threads=threads, timeout=timeout)).soups:
        timeout *= 2
    assert repr(vars(found)) == repr(vars(life.census(found.soups, rule=rule)))
    assert life.census(30, threads=threads, timeout=600) == life.census(30)


def test_a_timeout_cuts_a_soup_short_but_one_from_progress_is_raised(threads):
    options = {"rule": "B34/S34", "threads": threads}
    assert life.census(9, timeout=0, **options).soups == 0

    def give_up(done):
        raise TimeoutError(done)

    with pytest.raises(TimeoutError, match=r"^\d+$"):
        life.census(10**12, progress=give_up, **options)


def test_ctrl_c_at_any_instant_gives_the_first_soups():
    wanted, seen = [life.census(soups) for soups in range(5)], set()

    def call():
        try:
            life.census(4, threads=1)
        except KeyboardInterrupt as stop:
            if found := getattr(stop, "census", None):
                assert found == wanted[found.soups]
                seen.add(found.soups)
            raise

    for instant in itertools.count(step=3):
        if not support.interrupted(instant, call):
            break
    assert {0, 1, 4} <= seen


def test_progress(threads):
    seen = []
    life.census(60, threads=threads, progress=seen.append)
    assert (seen, seen[-1]) == (sorted(seen), 60)
    seen = []

    with pytest.raises(ZeroDivisionError):
        life.census(
            10**12, threads=threads, progress=lambda done: seen.append(done) or 1 / (2 - len(seen))
        )
    assert (seen, len(seen)) == (sorted(seen), 2)
    assert "census" not in {thread.name for thread in threading.enumerate()}


def test_an_error_on_another_thread_is_raised(monkeypatch):
    def failing(*arguments):
        if threading.current_thread().name == "census":
            raise MemoryError
        return soup_bits(*arguments)

    monkeypatch.setattr(searching, "soup_bits", failing)
    search = searching.SoupSearch(10**12, str, life.soup("")._rule, "C1")
    with pytest.raises(MemoryError):
        search.run(2, lambda done: None, math.inf)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"soups": -1}, ValueError),
        ({"soups": 1e3}, TypeError),
        ({"seed": 7.0}, TypeError),
        ({"seed": True}, TypeError),
        ({"timeout": -1}, ValueError),
        ({"timeout": "1"}, TypeError),
        ({"seed": "\udcff"}, ValueError),
        ({"start": -1}, ValueError),
        ({"rule": "B9"}, ValueError),
        ({"symmetry": "C3"}, ValueError),
        ({"threads": 0}, ValueError),
        ({"progress": True}, TypeError),
    ],
)
def test_bad_arguments(options, error):
    with pytest.raises(error, match=next(iter(options))):
        life.census(**{"soups": 1} | options)


@pytest.mark.native
def test_census_stays_the_function_when_its_module_is_named():
    support.run_python(
        r"""
        import pickle
        # As 0.1.0 wrote it. This is what first imports the family.
        old = pickle.loads(
            b"\x80\x02cfastcore.life.census\nClassificati"
            b"on\nq\x00(X\t\x00\x00\x00spaceshipq\x01K\x04K\x01K\x01\x86q\x02X\x07\x00\x00\x00"
            b"xq4_153q\x03K\x00tq\x04\x81q\x05."
        )
        from fastcore import life
        assert type(old) is life.Classification and life.census(1).soups == 1
        import fastcore.life.census
        from fastcore.life.census import Classification
        from fastcore.life import census
        assert Classification is type(old) and census is fastcore.life.census is life.census
        assert census(2).soups == 2
        """
    )
