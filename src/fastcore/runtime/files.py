"""Reading users' files within a limit, and writing them whole or not at all."""

import errno
import gzip
import os
import re
import shutil
import stat
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BufferedIOBase, FileIO
from pathlib import Path
from typing import BinaryIO, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]
Chunks: TypeAlias = Iterable[bytes | memoryview]

_GZIP_MAGIC = b"\x1f\x8b"
_CHUNK = 1 << 20
_GZIP_CHUNK = 1 << 18
_MOST_LINKS = 40
# Windows refuses to rename, and may refuse to write, a file that a viewer or a virus scanner has
# open. A save waits this many seconds for each.
_RENAME_PATIENCE, _WRITE_PATIENCE = 0.1, 2.0
_DESCRIPTOR = re.compile(r"(?:/dev|(/proc/[0-9]+)(?:/task/[0-9]+)?)/fd/([0-9]{1,9})")


def read_bytes(path: StrPath, *, limit: int) -> bytes:
    """The file's content, unpacked if it is gzipped. More than `limit` bytes are refused."""
    content = bytearray()
    with Path(path).open("rb") as file:
        gzipped = file.peek(2).startswith(_GZIP_MAGIC)
        stream: BufferedIOBase = gzip.GzipFile(fileobj=file) if gzipped else file
        try:
            while len(content) <= limit and (chunk := stream.read(_CHUNK)):
                content += chunk
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"{path}: the gzip data is damaged ({error})") from None
    if len(content) > limit:
        raise ValueError(f"{path}: holds more than the limit of {limit:,} bytes")
    return bytes(content)


def format_suffix(path: StrPath) -> str:
    """The suffix that names a file's format, in lower case: `.rle` for `Gun.RLE.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def is_stream(path: StrPath) -> bool:
    """Whether saving adds to what is there: a pipe, a device, or an open file like /dev/stdout."""
    status = _status(path)
    return status is not None and not (stat.S_ISREG(status.st_mode) and not _descriptor(path))


def check_writable(path: StrPath) -> None:
    """Raise the OSError that opening `path` for a save would, and change nothing."""
    with _naming(path):
        status = _status(path)
        if status is None:
            draft = _Draft(Path(path).resolve())
            try:
                draft.create(0o600)
                draft.remove()
            finally:
                draft.remove()
        elif stat.S_ISDIR(status.st_mode):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        elif sys.platform != "win32" and (number := _own_descriptor(path)) is not None:
            import fcntl

            if fcntl.fcntl(number, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
                raise OSError(errno.EBADF, "Not open for writing")
        elif not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        elif sys.platform == "win32" and stat.S_ISREG(status.st_mode):
            _patiently(lambda: _open_in_place(path).close(), _WRITE_PATIENCE)


def write_file(path: StrPath, chunks: Chunks) -> None:
    """Save `chunks` as the whole file, gzipped if its name ends in `.gz`.

    After an error or Ctrl-C there is the old file or the new one, and nothing else. The file keeps
    its owner, group, mode and links. A stream is added to at once.
    """
    if Path(path).name.lower().endswith(".gz"):
        chunks = _gzipped(chunks)
    with _naming(path):
        old = _status(path)
        if old is not None:
            check_writable(path)  # A rename would ignore the file's mode.
        if is_stream(path):
            with _open_stream(path) as file:
                file.writelines(chunks)
            return
        target = Path(path).resolve()
        draft = _Draft(target)
        try:  # Not a context manager, as Ctrl-C can land between its code and the block's.
            _replace(target, old, draft, chunks)
        finally:
            draft.remove()


def _gzipped(chunks: Chunks) -> Iterator[bytes]:
    """Compress a little at a time, so that Ctrl-C is answered."""
    packer = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)  # The 16 asks for gzip's wrapper.
    for chunk in chunks:
        for start in range(0, len(chunk), _GZIP_CHUNK):
            yield packer.compress(chunk[start : start + _GZIP_CHUNK])
    yield packer.flush()


def _open_stream(path: StrPath) -> BinaryIO:
    number = _own_descriptor(path)
    if number is None:
        return Path(path).open("ab")
    for stream in (sys.stdout, sys.stderr):  # What the program has printed comes first.
        with suppress(AttributeError, ValueError, OSError):
            stream.flush()
    # Opening it by name would start at another offset than the descriptor's.
    return os.fdopen(number, "wb", closefd=False)


class _Draft:
    """A new file beside the target. It keeps its open file, as Windows cannot remove one."""

    def __init__(self, target: Path) -> None:
        # As long as the target's name: Windows refuses a long one only when the file is made.
        name = f"{os.urandom(6).hex()}.part".zfill(len(target.name) - 1)
        self.path = target.with_name(f".{name}")
        self._file: BinaryIO | None = None

    def create(self, mode: int) -> BinaryIO:
        # An opener written in Python could lose its descriptor to Ctrl-C.
        self._file = open(self.path, "xb", opener=partial(os.open, mode=mode))  # noqa: SIM115
        return self._file

    def remove(self) -> None:
        if self._file is not None:
            with suppress(OSError):  # The disk is full.
                self._file.close()
        with suppress(OSError):  # It has been renamed, or was never made.
            _patiently(self.path.unlink, _WRITE_PATIENCE)


def _patiently(action: Callable[[], object], seconds: float) -> None:
    """Try again for so long as another program may be in the way."""
    deadline = time.perf_counter() + seconds
    while True:
        try:
            action()
            return
        except PermissionError as error:
            if time.perf_counter() >= deadline:
                cause = "Permission denied, or another program has it open"
                raise PermissionError(error.errno, cause) from None
        time.sleep(0.01)


def _replace(target: Path, old: os.stat_result | None, draft: _Draft, chunks: Chunks) -> None:
    """Write the draft and rename it. Where that cannot serve, write into the file that is there."""
    file = draft.create(0o666) if old is None else _create_like(target, old, draft)
    if file is None:
        content = b"".join(chunks)
    else:
        with file:
            file.writelines(chunks)
        try:
            patience = _WRITE_PATIENCE if old is None else _RENAME_PATIENCE
            _patiently(partial(draft.path.replace, target), patience)
            return
        except OSError as error:
            # It is open elsewhere, or is a mount point, as `docker run -v file:file` makes.
            if old is None or error.errno not in (errno.EACCES, errno.EBUSY):
                raise
        content = draft.path.read_bytes()
        draft.remove()  # Its room may be needed.
    _patiently(partial(_overwrite, target, content), _WRITE_PATIENCE)


def _create_like(target: Path, old: os.stat_result, draft: _Draft) -> BinaryIO | None:
    """A draft with the target's owner and mode, or None if a rename would lose those or a link."""
    if old.st_nlink > 1:
        return None
    with suppress(OSError):
        file = draft.create(0o600)
        new = os.fstat(file.fileno())
        if sys.platform != "win32" and (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
            os.fchown(file.fileno(), old.st_uid, old.st_gid)
        shutil.copystat(target, draft.path)  # The mode, and on Linux the access control list.
        os.utime(draft.path)
        return file
    draft.remove()
    return None


def _overwrite(target: Path, content: bytes) -> None:
    try:
        _write_in_place(target, memoryview(content))
    except BaseException as error:
        # After a signal, whose handler may raise TimeoutError, the old content may be partly gone.
        if not (isinstance(error, OSError) and error.errno):
            with suppress(PermissionError):  # Then the first try changed nothing either.
                _write_in_place(target, memoryview(content))
        raise


def _open_in_place(path: StrPath) -> FileIO:
    if sys.platform == "win32":  # A bare descriptor, if lost to Ctrl-C, would lock the file.
        return FileIO(path, "r+")
    return FileIO(os.open(path, os.O_WRONLY), "w")  # It need not be readable.


def _write_in_place(target: Path, content: memoryview) -> None:
    """What may be refused comes first, while the old content is whole."""
    with _open_in_place(target) as file:
        if sys.platform == "win32":  # Another program's lock on a part would stop the write.
            import msvcrt

            for action in (msvcrt.LK_NBLCK, msvcrt.LK_UNLCK):
                msvcrt.locking(file.fileno(), action, 2**31 - 1)
        before = file.seek(0, os.SEEK_END)
        try:
            _write_all(file, content[before:])  # The disk may be full.
        except BaseException:
            file.truncate(before)
            raise
        file.truncate(len(content))  # Windows does not shorten a file that is mapped in memory.
        file.seek(0)
        _write_all(file, content[:before])


def _write_all(file: FileIO, content: memoryview) -> None:
    while content:
        content = content[file.write(content) :]


def _status(path: StrPath) -> os.stat_result | None:
    try:
        return Path(path).stat()
    except FileNotFoundError:
        return None


def _descriptor(path: StrPath) -> re.Match[str] | None:
    """The /dev/fd/N or /proc/PID/fd/N that `path` leads to. Resolving it would go past that."""
    link = Path(path)
    for _ in range(_MOST_LINKS):
        link = link.parent.resolve() / link.name
        if (found := _DESCRIPTOR.fullmatch(str(link))) or not link.is_symlink():
            return found
        link = link.parent / link.readlink()
    return None


def _own_descriptor(path: StrPath) -> int | None:
    found = _descriptor(path)
    return int(found[2]) if found and found[1] in (None, os.path.realpath("/proc/self")) else None


@contextmanager
def _naming(path: StrPath) -> Iterator[None]:
    """Put the user's path into an error that names no file, or a draft."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or str(error.filename).endswith(".part")):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
