import warnings
from importlib.util import find_spec

from fastcore.words import Dictionary, Grid, fill
from tests.fuzzing import Target
from tests.words.puzzle_files.puzzles import DATA

WORDS = Dictionary(["cat", "cow", "tin", "win", "at", "to"])
SAMPLES = (
    Grid(["cat", ".#.", "..."], title="Pets", clues={"1A": "Tom", "2D": "Sn"}, circles={(0, 0)}),
    Grid(["é.", ".."]),
    Grid(["[ca].", "o."], language="tr"),
)
MARKED = Grid(["ca.", "..."], bars=[(0, 1, "right"), (0, 0, "bottom")])


def target(suffix):
    def seeds(folder):
        contents = []
        marked = {"txt": [MARKED], "ipuz": [MARKED.replace(shaded=[(1, 1)])]}.get(suffix, [])
        for grid in (*SAMPLES, *marked):
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                grid.save(folder / f"seed.{suffix}")
            contents.append((folder / f"seed.{suffix}").read_bytes())
        return contents + [path.read_bytes() for path in sorted(DATA.glob(f"*.{suffix}"))]

    def read(content, folder):
        path = folder / f"grid.{suffix}"
        path.write_bytes(content)
        grid = Grid.load(path)
        assert Grid.parse(str(grid)).slots == grid.slots
        grid.save(path)
        grid.replace(rows=["." * grid.width, *grid.rows], clues={}).save(path)
        return fill(grid, WORDS, timeout=0)

    return Target(f"grid.{suffix}", seeds, read)


TARGETS = [target("txt"), target("ipuz"), *([target("puz")] if find_spec("puz") else [])]
