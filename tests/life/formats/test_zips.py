import gzip
import io
import zipfile

import pytest

from fastcore import life
from tests.life.rules.samples import SIGNALS, WIRE
from tests.life.samples import BLOCK, GLIDER


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        (tmp_path / "a.zip").write_bytes(content)
        return life.load(tmp_path / "a.zip", **options)

    return load


def test_the_only_pattern_loads_with_its_rule_and_nothing_is_unpacked(load, tmp_path):
    (tmp_path / "Signals.rule").write_text("Not this one.")
    members = {"demo/": "", "demo/Wire.RLE": WIRE, "../rules/Signals.rule": SIGNALS}
    members |= {"__MACOSX/demo/._Wire.RLE": "\0", "README.txt": "Hello", "init.py": "1 / 0"}
    assert load(zipped(members)) == life.loads(WIRE + SIGNALS)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["Signals.rule", "a.zip"]


@pytest.mark.parametrize("folder", ["v2", "v2/demo"])
def test_the_rule_nearest_to_the_pattern_wins(folder, load):
    members = {"v2/demo/wire.rle": WIRE, f"{folder}/Signals.rule": SIGNALS}
    members |= dict.fromkeys(["Signals.rule", "v1/Signals.rule"], "Not this one.")
    assert load(zipped(members)) == life.loads(WIRE + SIGNALS)


def test_a_member_picks_one_of_several(load):
    block = gzip.compress(BLOCK.dumps("macrocell").encode())
    content = zipped({"a/glider.rle": GLIDER.dumps(), "b/block.mc.gz": block})
    assert load(content, member="a/glider.rle") == GLIDER
    assert load(content, member="block.mc.gz") == BLOCK
    with pytest.raises(ValueError, match=r"holds 2 patterns.*'a/glider.rle', 'b/block.mc.gz'"):
        load(content)
    with pytest.raises(ValueError, match=r"no member 'gun.rle'.*'a/glider.rle'"):
        load(content, member="gun.rle")
    with pytest.raises(ValueError, match="is not a zip"):
        load(b"o!", member="a.rle")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (zipped({"a.lua": "g.show()"}), "scripts are not run"),
        (zipped({}), "holds no pattern"),
        (zipped({"a.rle": "o!"})[:-9], "the zip is damaged"),
        (zipped({"a.rle": "3o!"}, zipfile.ZIP_STORED).replace(b"3o!", b"4o!"), "data is damaged"),
        (zipped({"a.rle": "o!"}, zipfile.ZIP_BZIP2), "unpack it first"),
        (zipped({"\x1b.rle": "\n3o?!"}), r"member '\\x1b.rle', line 2"),
        (zipped({"a.rle": WIRE, "Signals.rule": "@RULE a\n@TREE"}), "'Signals.rule', line 2"),
        (zipped({"a.rle": "o!", "b.html": " " * 3000}), "more than the limit of 2,000"),
        (zipped({"a.rle.gz": gzip.compress(b" " * 3000)}), "more than the limit of 2,000"),
    ],
    ids=range(9),
)
def test_refusals(load, content, reason, monkeypatch):
    monkeypatch.setattr("fastcore.life._formats.source.MAX_FILE_BYTES", 2000)
    with pytest.raises(ValueError, match=rf"a\.zip.*{reason}"):
        load(content)
