"""Reading users' files within a limit, and writing them whole or not at all."""

import errno
import gzip
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]

_GZIP_MAGIC = b"\x1f\x8b"
_CHUNK = 1 << 20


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


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only if the block ends without an error."""
    if Path(path).exists() and not Path(path).is_file():
        with Path(path).open("wb") as stream:  # A pipe or a device cannot be replaced.
            yield stream
        return
    target = Path(path).resolve()
    if target.exists() and not os.access(target, os.W_OK):  # A rename would ignore its mode.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        file = draft.open("xb")
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    try:
        with file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
