import gzip
import os

import numpy as np
import pytest
from PIL import Image, ImageSequence

from fastcore.runtime.files import read_bytes, replacing
from fastcore.runtime.pictures import save_animation, save_picture
from tests.support import run_python


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_reads_up_to_the_limit(tmp_path, pack):
    path = tmp_path / "data"
    path.write_bytes(pack(b"x" * 3_000_000))
    assert read_bytes(path, limit=3_000_000) == b"x" * 3_000_000
    with pytest.raises(ValueError, match=r"data: .*limit of 2,999,999"):
        read_bytes(path, limit=2_999_999)


def test_truncated_gzip(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"words")[:-3])
    with pytest.raises(ValueError, match=r"cut\.gz: the gzip data is damaged"):
        read_bytes(tmp_path / "cut.gz", limit=99)


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path):
    def interrupted_save():
        with replacing(tmp_path / "kept") as file:
            file.write(b"new")
            raise KeyboardInterrupt

    (tmp_path / "kept").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        interrupted_save()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_saving_keeps_a_link_and_the_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(mode=0o600)
    link.symlink_to(real)
    with replacing(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), real.read_bytes()) == (True, b"new")
    assert real.stat().st_mode & 0o777 == 0o600


@pytest.mark.native
def test_a_read_only_file_is_not_replaced():
    shown = run_python(
        """
        import os, pathlib, tempfile
        from fastcore.runtime.files import replacing
        if os.name == "posix" and os.getuid() == 0:
            os.setuid(65534)  # Root may write to any file.
            tempfile.tempdir = "/tmp"
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "kept")
            path.write_text("old")
            path.chmod(0o444)
            try:
                with replacing(path) as file:
                    file.write(b"new")
            except PermissionError as error:
                print(error.filename == str(path), path.read_text(), *os.listdir(folder))
        """
    )
    assert shown.split() == ["True", "old", "kept"]


def test_a_missing_folder_is_reported_by_the_users_path(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"out\.png"):
        save_picture(np.zeros((1, 1, 3), np.uint8), tmp_path / "missing" / "out.png")


def test_pictures(tmp_path):
    pixels = np.arange(24, dtype=np.uint8).reshape(2, 3, 4)
    save_picture(pixels, tmp_path / "a.PNG")
    with Image.open(tmp_path / "a.PNG") as picture:
        assert np.array_equal(picture, pixels)
    with pytest.raises(ValueError, match="no picture format"):
        save_picture(pixels, tmp_path / "a.txt")


@pytest.mark.parametrize("indexed", [False, True])
def test_an_animation_keeps_every_frame_and_its_colours(tmp_path, indexed):
    palette = np.random.default_rng(0).integers(256, size=(40, 3), dtype=np.uint8)
    indices = np.uint8([np.arange(12).reshape(3, 4) * step for step in (0, 1, 1, 3)])
    frames = iter(indices if indexed else palette[indices])
    save_animation(frames, tmp_path / "a.gif", delay_ms=50, palette=palette if indexed else None)
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.info["loop"], gif.info["duration"]) == (0, 50)
        shown = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    assert np.array_equal(shown, palette[indices])


@pytest.mark.parametrize("suffix", ["jpg", "bmp", "gif", "pcx", "ppm"])
def test_a_format_without_alpha_takes_only_opaque_pixels(tmp_path, suffix):
    path = tmp_path / f"grey.{suffix}"
    with pytest.raises(ValueError, match="transparency"):
        save_picture(np.full((8, 8, 4), 128, np.uint8), path)
    save_picture(np.full((8, 8, 4), (128, 128, 128, 255), np.uint8), path)
    with Image.open(path) as picture:
        assert picture.convert("RGBA").getpixel((1, 1)) == (128, 128, 128, 255)
