"""Whole scripts with small patterns. `scripts.py` has the loops, and describes their peers."""

from functools import partial

from bench.life import scripts


def prepare_catalyst_search(reach):
    scripts.catalyst_search(scripts.R_PENTOMINO, (scripts.BLOCK,), reach=8)
    return partial(scripts.catalyst_search, reach=reach)


def test_catalyst_search(clock, report):
    ours = clock("fastcore", prepare_catalyst_search(16), rounds=5)
    work = "A search of 6,912 places for a catalyst"
    report.versus_release(work, ours, prepare_catalyst_search, 16, rounds=1, target=45)


def test_arrangements(clock, report):
    patterns = scripts.two_small_patterns()
    sets = list(map(scripts.as_set, patterns))
    ours = clock("fastcore", lambda: scripts.arrangements(*patterns), rounds=200)
    theirs = clock("frozenset", lambda: scripts.arrangements_of_sets(*sets), rounds=20)
    assert ours.result == theirs.result
    report.versus("Shifting, joining and hashing small patterns", ours, theirs, target=15)


def prepare_collisions(parts_of):
    scripts.collide(parts_of, seed=1)
    # The two ways of finding parts differ on a few, so only the lifespans are compared.
    return lambda: [result and result[0] for result in scripts.collide(parts_of)]


def test_collisions(clock, report):
    ours = clock("fastcore", prepare_collisions(scripts.parts_by_objects), rounds=1)
    work = "1,000 collisions of three gliders, and their objects"
    report.versus_release(
        work, ours, prepare_collisions, scripts.parts_by_labels, rounds=1, target=5
    )


def test_rule_search(clock, report, tmp_path):
    rules = scripts.rules_near_life()
    scripts.rule_search(scripts.rules_near_life(seed=1))
    scripts.write_bgolly_script(tmp_path, rules)
    # Each round has rules that it has never seen, and the last has those of bgolly.
    fresh = iter([*(scripts.rules_near_life(seed=seed) for seed in (2, 3, 4, 5)), rules])
    ours = clock("fastcore", lambda: scripts.rule_search(next(fresh)), rounds=5)
    theirs = clock("bgolly", lambda: scripts.run_bgolly_script(tmp_path), rounds=3)
    for found, population in zip(ours.result, theirs.result, strict=True):
        assert found.kind == "grows" or (found.kind == "dies") == (population == 0)
    report.versus("Classifying a pattern under 1,000 new Hensel rules", ours, theirs, target=11)
