"""Reading users' files within a limit, and writing them whole or not at all."""

import errno
import gzip
import os
import re
import shutil
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from io import BufferedIOBase, BytesIO, FileIO
from pathlib import Path
from typing import BinaryIO, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]

_GZIP_MAGIC = b"\x1f\x8b"
_CHUNK = 1 << 20
_MOST_LINKS = 40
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


def is_stream(path: StrPath) -> bool:
    """Whether saving adds to what is there: a pipe, a device, or an open file like /dev/stdout."""
    status = _status(path)
    return status is not None and not (stat.S_ISREG(status.st_mode) and not _descriptor(path))


def check_writable(path: StrPath) -> None:
    """Raise the OSError that opening `path` for a save would, and change nothing."""
    with _naming(path):
        status = _status(path)
        if status is None:
            draft, file = _new_draft(Path(path).resolve(), 0o600)
            file.close()
            draft.unlink()
        elif stat.S_ISDIR(status.st_mode):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        elif (number := _own_descriptor(path)) is not None:
            import fcntl

            if fcntl.fcntl(number, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
                raise OSError(errno.EBADF, "Not open for writing")
        elif not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only if the block ends without an error.

    It keeps the owner, group, mode and links of what was there. A stream is added to at once.
    """
    with _naming(path), _open(path) as file:
        yield file


def _open(path: StrPath) -> AbstractContextManager[BinaryIO]:
    old = _status(path)
    if old is not None:
        check_writable(path)  # A rename would ignore the file's mode.
    if is_stream(path):
        return _open_stream(path)
    target = Path(path).resolve()
    if old is None:
        return _renaming(*_new_draft(target, 0o666), target)
    if old.st_nlink <= 1:
        with suppress(OSError):  # Not everyone who may write a file may make one like it.
            return _renaming(*_draft_like(target, old), target)
    return _overwriting(target)


def _open_stream(path: StrPath) -> BinaryIO:
    number = _own_descriptor(path)
    if number is None:
        return Path(path).open("ab")
    for stream in (sys.stdout, sys.stderr):  # What the program has printed comes first.
        with suppress(AttributeError, ValueError, OSError):
            stream.flush()
    # Opening it by name would start at another offset than the descriptor's.
    return os.fdopen(number, "wb", closefd=False)


def _new_draft(target: Path, mode: int) -> tuple[Path, BinaryIO]:
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    return draft, open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode))


def _draft_like(target: Path, old: os.stat_result) -> tuple[Path, BinaryIO]:
    draft, file = _new_draft(target, 0o600)
    try:
        new = os.fstat(file.fileno())
        if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
            os.fchown(file.fileno(), old.st_uid, old.st_gid)
        shutil.copystat(target, draft)  # The mode, and on Linux the access control list.
        os.utime(draft)
    except BaseException:
        file.close()
        draft.unlink()
        raise
    return draft, file


@contextmanager
def _renaming(draft: Path, file: BinaryIO, target: Path) -> Iterator[BinaryIO]:
    try:
        with file:
            yield file
        try:
            draft.replace(target)
        except OSError as error:
            if error.errno != errno.EBUSY:  # A mount point, as `docker run -v file:file` makes.
                raise
            content = draft.read_bytes()
            draft.unlink()  # Its room may be needed.
            _overwrite(target, memoryview(content))
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _overwriting(target: Path) -> Iterator[BinaryIO]:
    """Gather the content, and then put it into the file that is there."""
    gathered = BytesIO()
    yield gathered
    _overwrite(target, gathered.getbuffer())


def _overwrite(target: Path, content: memoryview) -> None:
    with FileIO(os.open(target, os.O_WRONLY | getattr(os, "O_BINARY", 0)), "w") as file:
        size = before = file.seek(0, os.SEEK_END)
        try:
            _write_all(file, content[before:])  # The growth first: a full disk then costs nothing.
            file.seek(0)
            size = len(content)
            _write_all(file, content[:before])
        finally:
            file.truncate(size)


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
