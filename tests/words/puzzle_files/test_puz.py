import pytest

from fastcore.words import Grid, fill
from tests.words.puzzle_files.puzzles import CLUED, DATA, FARM, named_entries

puz = pytest.importorskip("puz")


def test_puzpy_sees_the_same_clues(tmp_path):
    CLUED.save(tmp_path / "a.puz")
    puzzle = puz.read(tmp_path / "a.puz")
    assert puzzle.solution == "CAT-.---N"
    assert [(c["num"], c["clue"]) for c in puzzle.clue_numbering().down] == [(1, ""), (2, "Métal")]


def test_what_puz_cannot_hold_or_give_is_refused(tmp_path):
    path = tmp_path / "a.puz"
    Grid(["ab", "cd"]).save(path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match="cannot hold this grid's '猫'"):
        Grid(["猫."]).save(path)
    assert path.read_bytes() == before

    rebus, locked = puz.load(before), puz.load(before)
    rebus.rebus().add_rebus_squares(1, "$")
    locked.lock_solution(1234)
    for content, message in [
        (rebus.tobytes(), "row 1, column 2: '.' is not a letter"),
        (locked.tobytes(), "scrambled"),
        (before[:-9], r"a\.puz: not a valid"),
    ]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=message):
            Grid.load(path)


@pytest.fixture
def progress():
    return puz.read(DATA / "progress.puz")


@pytest.fixture
def edited(tmp_path):
    """Loads a puzzle, changes it, and gives what puzpy reads of the result."""

    def edit(puzzle, change=lambda grid: grid, **changes):
        puzzle.save(tmp_path / "a.puz")
        grid = change(Grid.load(tmp_path / "a.puz")).replace(**changes)
        grid.save(tmp_path / "b.puz")
        assert Grid.load(tmp_path / "b.puz") == grid
        return puz.read(tmp_path / "b.puz")

    return edit


def test_an_unchanged_file_keeps_every_byte(progress, tmp_path):
    progress.preamble, progress.postscript, progress.unk1 = b"Mail\n", b"\r\n", b"hi"
    progress.extensions |= {b"MINE": b"\0\1", b"NONE": b""}
    progress.solution, progress.notes = "Cat?.IWIN", "\x81\x92"
    progress.save(tmp_path / "a.puz")
    Grid.load(tmp_path / "a.puz").save(tmp_path / "b.puz")
    assert (tmp_path / "b.puz").read_bytes() == (tmp_path / "a.puz").read_bytes()


@pytest.mark.filterwarnings("ignore:.*changed answer")
def test_version_1_is_windows_1252(edited):
    grid = Grid.load(DATA / "windows_1252.puz")
    assert grid.clues["1-across"] == "It’s “puss” — for CAT"
    puzzle = edited(puz.read(DATA / "windows_1252.puz"), title="€5", rows=["šat", "o#i", "win"])
    assert (puzzle.version, puzzle.title, puzzle.solution[0]) == (b"1.3", "\x805", "\x8a")


def test_other_text_takes_version_2(edited):
    puzzle = edited(puz.read(DATA / "windows_1252.puz"), title="猫")
    assert (puzzle.version, puzzle.clues[0]) == (b"2.0", "It’s “puss” — for CAT")


def test_a_new_file_has_windows_quotes_only_if_its_cells_need_version_1(tmp_path):
    for rows, version in [(["ab"], b"2.0"), (["éb"], b"1.3")]:
        Grid(rows, title="It’s").save(tmp_path / "a.puz")
        assert puz.read(tmp_path / "a.puz").version == version
        assert Grid.load(tmp_path / "a.puz").title == "It’s"
    with pytest.raises(ValueError, match="cannot hold this grid's 'É'"):
        Grid(["éb"], title="猫").save(tmp_path / "a.puz")


def test_progress_outlives_a_fill(progress, edited):
    progress.solution = "CA--.----"
    puzzle = edited(progress, lambda grid: fill(grid, FARM).grid)
    assert vars(puzzle) == vars(puz.read(DATA / "progress.puz"))


@pytest.mark.filterwarnings("ignore:.*changed answer")
def test_marks_that_a_new_letter_makes_untrue_are_cleared(progress, edited):
    assert progress.extensions[b"GEXT"][:3] == b"\x40\x20\x80"  # Revealed, wrong and circled.
    puzzle = edited(progress, lambda grid: grid.with_entry("1A", "hut"))
    assert (puzzle.fill, puzzle.extensions[b"GEXT"][:3]) == (progress.fill, b"\0\0\x80")


def test_progress_moves_with_its_cells(progress, edited):
    progress.extensions[b"RUSR"] = b"\0UP" + b"\0" * 8
    puzzle = edited(progress, rows=["#cat", "#o#i", "#win"])
    assert puzzle.fill == ".CU-.C.-.---"
    assert puzzle.extensions == {
        b"LTIM": b"42,1",
        b"GEXT": b"\0\x40\x20\x80" + bytes(8),
        b"RUSR": b"\0\0UP" + b"\0" * 10,
    }


@pytest.mark.filterwarnings("ignore:.*changed answer")
def test_a_rebus_of_one_letter_goes_with_that_letter(progress, edited):
    progress.rebus().add_rebus_squares(1, "Å")
    assert edited(progress, title="猫").rebus().get_rebus_solution(1) == "Å"
    assert not edited(progress, rows=["cot", "o#i", "win"]).rebus().get_rebus_squares()


@pytest.mark.parametrize(("fill", "after"), [("----:----", "----:---:"), ("-" * 9, "-" * 9)])
def test_a_diagramless_puzzle_stays_one(progress, edited, fill, after, tmp_path):
    progress.puzzletype = puz.PuzzleType.Diagramless
    progress.solution, progress.fill = "CATO:IWIN", fill
    puzzle = edited(progress, rows=["cat", "o#i", "wi#"], clues={})
    assert (puzzle.puzzletype, puzzle.solution, puzzle.fill) == (0x401, "CATO:IWI:", after)
    assert named_entries(Grid.load(tmp_path / "a.puz")) == ["CAT", "COW", "TIN", "WIN"]


def test_a_file_gains_a_solution_only_with_a_letter(progress, edited):
    progress.solution, progress.solution_state = "XXXX.XXXX", puz.SolutionState.NotProvided
    puzzle = edited(progress, title="Barn")
    assert (puzzle.solution, puzzle.solution_state) == ("XXXX.XXXX", 2)
    puzzle = edited(progress, lambda grid: grid.with_entry("1A", "cat"))
    assert (puzzle.solution, puzzle.solution_state) == ("CAT-.----", 0)
