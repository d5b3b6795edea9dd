import gzip

from fastcore import life
from tests.fuzzing import Target
from tests.life.patterns.samples import GUN, soup


def read(content, folder):
    (folder / "pattern").write_bytes(content)
    pattern = life.load(folder / "pattern")
    assert life.loads(pattern.dumps("macrocell")).population == pattern.population
    pattern.thumbnail(16)
    try:
        return pattern.advance(2, max_memory=1 << 22).bounds
    except MemoryError:  # The cap, which a valid pattern may well pass.
        return None


def written(kind, *rules):
    patterns = [GUN.shift(-(2**40), 7).advance(9), *(soup(1, 6, 8, rule) for rule in rules)]
    return lambda folder: [pattern.dumps(kind).encode() for pattern in patterns]


def texts(*seeds):
    return lambda folder: list(seeds)


TARGETS = [
    Target("life-rle", written("rle", "2/13/256", "B03/S23:K8*,6", "B2-a/S12:T0,9"), read),
    Target("life-plaintext", written("plaintext", "B36/S23:P9,9"), read),
    Target("life-macrocell", written("macrocell", "345/2/4", "B3/S23:S9"), read),
    Target(
        "life-other-formats",
        texts(
            b"#Life 1.05\n#D a\n#R 23/36\n#P -1 4\n.*\n**\n#P 20 0\n***\n",
            b"#Life 1.06\n-6 -4\n-5 -4\n7 3\n",
            b"#MCell 4.00\n#GAME Generations\n#RULE /2/30\n#BOARD 9x8\n#WRAP 1\n#L B.aA$\n#L 3A\n",
            b"#r 23/3\n#C a\nx = 4, y = 2, rule = LifeHistory\nBA.D$2BC!",
            gzip.compress(b"bo$2bo$3o!", mtime=0),
        ),
        read,
    ),
]
