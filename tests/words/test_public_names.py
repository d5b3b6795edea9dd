import pickle
import pickletools

from fastcore.words import Dictionary, Grid, fill


def test_pickles_name_only_the_package():
    cats, events = Dictionary(["cat"]), []
    result = fill(Grid(["c.."]), cats, observer=events.append)
    stored = pickle.dumps((cats, result, events), protocol=2)
    names = {name for code, name, _ in pickletools.genops(stored) if code.name == "GLOBAL"}
    assert {name for name in names if "fastcore" in name} == {
        f"fastcore.words {name}"
        for name in ("Dictionary", "FillEvent", "FillResult", "FillStats", "Grid", "Slot")
    }


def test_is_compiled(tmp_path):
    Dictionary(["cat"]).save(tmp_path / "compiled")
    (tmp_path / "list").write_text("cat\n")
    names = ["compiled", "list", "missing"]
    assert [Dictionary.is_compiled(tmp_path / name) for name in names] == [True, False, False]
