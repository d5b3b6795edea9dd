import errno
import gzip
import itertools
import mmap
import os
import shutil
import struct
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from fastcore.runtime import files
from fastcore.runtime.files import check_writable, format_suffix, read_bytes, write_file
from fastcore.runtime.pictures import check_picture, save_animation, save_picture
from tests.support import interrupted, run_python

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and attributes")
windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows's locks")
root = pytest.mark.skipif(os.name != "posix" or os.getuid() != 0, reason="needs to chown")


def save(path, content=b"new"):
    write_file(path, [content])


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


@pytest.mark.parametrize("names", [1, 2])
def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, names):
    def interrupted_content():
        yield b"new"
        raise KeyboardInterrupt

    (tmp_path / "kept").write_bytes(b"old")
    if names == 2:
        (tmp_path / "other").hardlink_to(tmp_path / "kept")
    with pytest.raises(KeyboardInterrupt):
        write_file(tmp_path / "kept", interrupted_content())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"] * names


@pytest.mark.usefixtures("unclosed_files")
@pytest.mark.parametrize("names", [0, 1, 2])
def test_ctrl_c_at_any_instant_leaves_one_whole_file(tmp_path, names):
    path, old, new = tmp_path / "kept", b"the old text", b"a new and longer text"
    outcomes = set()
    for instant in itertools.count():
        for each in tmp_path.iterdir():
            each.unlink()
        if names:
            path.write_bytes(old)
        if names == 2:
            (tmp_path / "other").hardlink_to(path)
        stopped = interrupted(instant, lambda: (check_writable(path), save(path, new)))
        found = tuple(each.read_bytes() for each in tmp_path.iterdir())
        outcomes.add(found)
        if not stopped:
            break
    assert outcomes == {(old,) * names, (new,) * max(names, 1)}


@linux
@pytest.mark.usefixtures("unclosed_files")
@pytest.mark.parametrize("exists", [False, True])
def test_ctrl_c_leaves_no_draft_open(tmp_path, exists):
    """Windows could not remove it."""
    path, left_open = tmp_path / "kept", []

    def attempt():
        try:
            check_writable(path)
            save(path)
        except KeyboardInterrupt:  # Its traceback keeps every variable alive.
            names = map(os.path.realpath, Path("/proc/self/fd").iterdir())
            left_open.extend(name for name in names if name.startswith(str(tmp_path)))
            raise

    for instant in itertools.count():
        path.touch() if exists else path.unlink(missing_ok=True)
        if not interrupted(instant, attempt):
            break
    assert left_open == []


def refuse(monkeypatch, name, times):
    """Make a function of `os` fail, as it does on Windows while a file is open elsewhere."""
    call, calls = getattr(os, name), itertools.count()

    def refusing(*arguments, **options):
        if next(calls) < times:
            raise PermissionError(errno.EACCES, "Access is denied")
        return call(*arguments, **options)

    monkeypatch.setattr(os, name, refusing)


def test_a_save_waits_for_a_scanner_to_leave_its_draft(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_WRITE_PATIENCE", 600)
    refuse(monkeypatch, "replace", 2)
    refuse(monkeypatch, "unlink", 2)
    check_writable(tmp_path / "kept")
    save(tmp_path / "kept")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


@pytest.mark.parametrize("content", [b"n", b"new and longer"])
def test_saving_while_a_reader_has_the_file_open(tmp_path, monkeypatch, content):
    (tmp_path / "kept").write_bytes(b"old")
    if sys.platform != "win32":
        refuse(monkeypatch, "replace", 10**9)
    with (tmp_path / "kept").open("rb"):
        save(tmp_path / "kept", content)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content]


def test_a_mapped_file_that_cannot_be_shortened_stays_whole(tmp_path, monkeypatch):
    class Mapped(files.FileIO):
        def truncate(self, size):
            raise PermissionError(errno.EACCES, "Permission denied")

    path = tmp_path / "kept"
    path.write_bytes(b"the old text")
    monkeypatch.setattr(files, "_WRITE_PATIENCE", 0)
    if sys.platform != "win32":
        refuse(monkeypatch, "replace", 10**9)
        monkeypatch.setattr(files, "FileIO", Mapped)
    with (
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ),
        pytest.raises(PermissionError, match=r"another program has it open: .*kept"),
    ):
        save(path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"the old text"]


@windows
def test_a_viewer_that_bars_writers_is_waited_for_and_then_named(tmp_path, monkeypatch):
    import _winapi

    path, share_read = tmp_path / "kept", 1
    path.write_bytes(b"old")
    viewer = _winapi.CreateFile(
        str(path), _winapi.GENERIC_READ, share_read, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    monkeypatch.setattr(files, "_WRITE_PATIENCE", 0)
    for attempt in (check_writable, save):
        with pytest.raises(PermissionError, match=r"another program has it open: .*kept"):
            attempt(path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
    monkeypatch.setattr(files, "_WRITE_PATIENCE", 100)
    threading.Timer(0.2, _winapi.CloseHandle, [viewer]).start()
    save(path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


@windows
def test_a_file_with_a_locked_part_stays_whole(tmp_path, monkeypatch):
    import msvcrt

    path = tmp_path / "kept"
    path.write_bytes(b"the old text")
    monkeypatch.setattr(files, "_WRITE_PATIENCE", 0)
    with path.open("rb") as file:
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 2)
        with pytest.raises(PermissionError, match="another program"):
            save(path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"the old text"]


def test_an_alarm_does_not_leave_a_linked_file_half_written(tmp_path, monkeypatch):
    path, write_all, calls = tmp_path / "kept", files._write_all, itertools.count()
    path.write_bytes(b"the old text")
    (tmp_path / "other").hardlink_to(path)

    def write_until_alarm(file, content):
        if next(calls) == 1:
            write_all(file, content[:5])
            raise TimeoutError
        write_all(file, content)

    monkeypatch.setattr(files, "_write_all", write_until_alarm)
    with pytest.raises(TimeoutError):
        save(path, b"a new and longer text")
    assert path.read_bytes() == b"a new and longer text"


@pytest.mark.parametrize("name", ["a.rle.gz", "A.RLE.GZ"])
def test_a_name_that_ends_in_gz_is_compressed(tmp_path, name):
    write_file(tmp_path / name, [b"x" * 1_000_000, b"", b"y"])
    assert gzip.decompress((tmp_path / name).read_bytes()) == b"x" * 1_000_000 + b"y"
    assert format_suffix(name) == ".rle"


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_saving_keeps_a_link_and_the_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write_file(link, [b"new"])
    assert (link.is_symlink(), real.read_bytes()) == (True, b"new")
    assert real.stat().st_mode & 0o777 == 0o600


@pytest.mark.native
def test_a_read_only_file_is_not_replaced():
    shown = run_python(
        """
        import os, pathlib, tempfile
        from fastcore.runtime.files import write_file
        if os.name == "posix" and os.getuid() == 0:
            os.setuid(65534)  # Root may write to any file.
            tempfile.tempdir = "/tmp"
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "kept")
            path.write_text("old")
            path.chmod(0o444)
            try:
                write_file(path, [b"new"])
            except PermissionError as error:
                print(error.filename == str(path), path.read_text(), *os.listdir(folder))
        """
    )
    assert shown.split() == ["True", "old", "kept"]


@root
def test_saving_keeps_the_owner_group_and_mode(tmp_path):
    path = tmp_path / "theirs"
    path.write_bytes(b"old")
    os.chown(path, 1234, 2345)
    path.chmod(0o640)
    os.utime(path, (1, 1))
    save(path, b"")
    status = path.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o7777) == (1234, 2345, 0o640)
    assert (status.st_size, status.st_mtime > 1) == (0, True)


@linux
def test_saving_keeps_an_access_control_list(tmp_path):
    path, anyone = tmp_path / "shared", 2**32 - 1
    path.touch()
    # The owner and user 1234 may write, and the group may not, though the mode's mask says 6.
    entries = [(1, 6, anyone), (2, 6, 1234), (4, 0, anyone), (16, 6, anyone), (32, 0, anyone)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)
    try:
        os.setxattr(path, "system.posix_acl_access", acl)
    except OSError:
        pytest.skip("the file system has no access control lists")
    save(path)
    assert os.getxattr(path, "system.posix_acl_access") == acl


@pytest.mark.parametrize("content", [b"", b"n", b"new", b"new and longer"])
def test_saving_reaches_every_hard_link(tmp_path, content):
    (tmp_path / "one").write_bytes(b"old")
    (tmp_path / "two").hardlink_to(tmp_path / "one")
    save(tmp_path / "one", content)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content] * 2


@linux
@pytest.mark.native
def test_saving_to_a_file_that_is_a_mount_point(tmp_path):
    (tmp_path / "host").write_text("the old text")
    (tmp_path / "guest").touch()
    mounted = ["unshare", "-rm", "sh", "-c", 'mount --bind host guest && "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.call([*mounted, "true"], cwd=tmp_path):
        pytest.skip("needs a mount namespace")
    script = "from fastcore.runtime.files import write_file\nwrite_file('guest', [b'new'])"
    subprocess.run([*mounted, sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "host": "new",
        "guest": "",
    }


@root
@pytest.mark.native
@pytest.mark.parametrize("folder_mode", [0o777, 0o1777, 0o755])
def test_a_user_who_may_only_write_a_file_leaves_it_its_owners(folder_mode):
    shown = run_python(
        f"""
        import os, pathlib, tempfile
        from fastcore.runtime.files import write_file
        with tempfile.TemporaryDirectory(dir="/tmp") as folder:
            os.chmod(folder, {folder_mode})
            path = pathlib.Path(folder, "shared")
            path.write_text("the old text")
            os.chown(path, 1234, 2345)
            path.chmod(0o666)
            os.seteuid(65534)
            write_file(path, [b"new"])
            os.seteuid(0)
            print(path.stat()[4:6], path.read_text(), os.listdir(folder))
        """
    )
    assert shown == "(1234, 2345) new ['shared']\n"


@linux
@pytest.mark.native
@pytest.mark.parametrize("names", [1, 2])
def test_running_out_of_room_leaves_the_old_file(tmp_path, names):
    (tmp_path / "kept").write_bytes(b"old")
    if names == 2:
        (tmp_path / "other").hardlink_to(tmp_path / "kept")
    shown = run_python(
        """
        import resource
        from fastcore.runtime.files import write_file
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        try:
            write_file("kept", [bytes(1000)])
        except OSError as error:
            print(error.filename)
        """,
        cwd=tmp_path,
    )
    assert shown == "kept\n"
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"] * names


@linux
@pytest.mark.parametrize("mode", ["ab", "wb"])
@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "/proc/thread-self/fd/{}"])
def test_an_open_file_is_added_to_where_it_stands(tmp_path, name, mode):
    with (tmp_path / "log").open(mode, buffering=0) as log:
        (tmp_path / "near").symlink_to(name.format(log.fileno()))
        (tmp_path / "far").symlink_to("near")
        log.write(b"before ")
        save(name.format(log.fileno()), b"one ")
        save(tmp_path / "far", b"two ")
        log.write(b"after")
    assert (tmp_path / "log").read_bytes() == b"before one two after"


@linux
@pytest.mark.native
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_standard_stream_keeps_its_log_and_its_order(tmp_path, stream):
    script = (
        "import sys; from fastcore.runtime.files import write_file\n"
        f"sys.{stream}.write('printed ')\n"
        f"write_file('/dev/{stream}', [b'saved '])\n"
        f"sys.{stream}.write('end')"
    )
    (tmp_path / "log").write_text("earlier ")
    with (tmp_path / "log").open("ab") as log:
        subprocess.run([sys.executable, "-c", script], check=True, **{stream: log})
    assert (tmp_path / "log").read_text() == "earlier printed saved end"


@linux
@pytest.mark.parametrize("attempt", [save, check_writable])
def test_what_cannot_be_written_is_named(tmp_path, attempt):
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "astray").symlink_to("nowhere/file")
    (tmp_path / "input").write_text("old")
    with (tmp_path / "input").open() as reading:
        causes = {
            str(tmp_path / "loop"): errno.ELOOP,
            str(tmp_path / "astray"): errno.ENOENT,
            str(tmp_path / "input" / "file"): errno.ENOTDIR,
            str(tmp_path): errno.EISDIR,
            f"/dev/fd/{reading.fileno()}": errno.EBADF,
        }
        for path, cause in causes.items():
            with pytest.raises(OSError, match=path) as caught:
                attempt(path)
            assert (caught.value.errno, caught.value.filename) == (cause, path)
    assert (tmp_path / "input").read_text() == "old"


@linux
def test_a_full_device_is_named():
    with pytest.raises(OSError, match="No space left on device: '/dev/full'"):
        save("/dev/full")


@pytest.mark.parametrize("size", [(1, 1), (41, 30), (400, 300), (70_000, 1)])
def test_every_format_holds_the_picture_at_its_size_or_is_refused(tmp_path, size):
    pixels, held = np.full((size[1], size[0], 3), (200, 100, 0), np.uint8), set()
    for suffix in Image.registered_extensions():
        path = tmp_path / f"picture{suffix}"
        try:
            check_picture(path, size)
        except ValueError:
            with pytest.raises(ValueError, match=f"picture{suffix}: "):
                save_picture(pixels, path)
            assert not path.exists()
            continue
        save_picture(pixels, path)
        held.add(suffix)
        if suffix == ".pdf":
            assert b"/Width %d\n/Height %d" % size in path.read_bytes()
            continue
        with Image.open(path) as picture:
            assert picture.size == size, suffix
            if picture.format != "EPS":  # Its pixels would need Ghostscript.
                assert np.abs(np.int16(picture.convert("RGB")) - pixels).max() < 8, suffix
    assert {".png", ".bmp", ".tif"} <= held
    assert (".ico" in held, ".jpg" in held) == (max(size) <= 256, max(size) < 70_000)
    assert not held & {".icns", ".xbm"}


def test_a_bare_jpeg_2000_codestream(tmp_path):
    save_picture(np.zeros((4, 4, 3), np.uint8), tmp_path / "a.j2k")
    assert (tmp_path / "a.j2k").read_bytes().startswith(b"\xff\x4f\xff\x51")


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
