from fastcore import life
from tests.fuzzing import Target

_CODES = ["xs4_33", "xq4_27deee6", "xs8_33yzy033", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"]


def _read_apgcode(data, folder):
    pattern = life.Pattern.from_apgcode(data.decode(errors="replace"))
    return pattern.population > 60 or pattern.settle(max_generations=0)


def _censuses(folder):
    (life.census(1, seed=7) + life.census(1, seed="a1", start=9)).save(folder / "seed.json")
    return [(folder / "seed.json").read_bytes()]


def _read_census(data, folder):
    (folder / "census.json").write_bytes(data)
    found = life.Census.load(folder / "census.json")
    return found + life.Census(found.rule, found.symmetry, 0, {}, {})


TARGETS = [
    Target("apgcode", lambda folder: [code.encode() for code in _CODES], _read_apgcode),
    Target("census", _censuses, _read_census),
]
