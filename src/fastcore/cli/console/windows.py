"""What Windows has in place of termios, `select` and EPIPE. Only Windows imports this."""

import ctypes
import errno
import io
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ctypes import wintypes
from typing import IO, Any

assert sys.platform == "win32"

import msvcrt  # noqa: E402

_PROCESSED_INPUT, _LINE_INPUT, _ECHO_INPUT, _VIRTUAL_TERMINAL_INPUT = 0x1, 0x2, 0x4, 0x200
_PROCESSED_OUTPUT, _VIRTUAL_TERMINAL_OUTPUT = 0x1, 0x4
_KEY_EVENT = 1
_ARROWS = {0x25: "\x1b[D", 0x26: "\x1b[A", 0x27: "\x1b[C", 0x28: "\x1b[B"}  # By virtual key.
_POLL_SECONDS = 0.005

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)


class _InputRecord(ctypes.Structure):
    """INPUT_RECORD, with the fields that it has for a key."""

    _fields_ = (
        ("kind", wintypes.WORD),
        ("is_down", wintypes.BOOL),
        ("repeats", wintypes.WORD),
        ("virtual_key", wintypes.WORD),
        ("scan_code", wintypes.WORD),
        ("character", wintypes.WCHAR),
        ("modifiers", wintypes.DWORD),
    )


class _Pipe(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno != errno.EINVAL:  # This is how Windows says that the reader has left.
                raise
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None


@contextmanager
def standard_streams() -> Iterator[None]:
    """Make the output as it is elsewhere: a console obeys escape codes, and the rest is UTF-8."""
    with ExitStack() as undo:
        for name in ("stdout", "stderr"):
            stream = getattr(sys, name)
            if stream is None or stream is not getattr(sys, f"__{name}__"):
                continue
            if is_console(stream):
                undo.enter_context(_mode(stream, on=_PROCESSED_OUTPUT | _VIRTUAL_TERMINAL_OUTPUT))
            elif not os.environ.get("PYTHONIOENCODING"):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
            if stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode):
                stream.flush()
                pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
                text = io.TextIOWrapper(pipe, stream.encoding, stream.errors, line_buffering=True)
                setattr(sys, name, text)
        yield


def is_console(stream: IO[Any]) -> bool:
    """`isatty` is true of NUL as well."""
    return stream.isatty() and _mode_of(stream) is not None


def obeys_escape_codes(stream: IO[Any]) -> bool:
    return bool((_mode_of(stream) or 0) & _VIRTUAL_TERMINAL_OUTPUT)


@contextmanager
def single_keys() -> Iterator[None]:
    """Keys arrive unechoed as they are pressed, and Ctrl-C stays a signal."""
    off = _LINE_INPUT | _ECHO_INPUT | _VIRTUAL_TERMINAL_INPUT
    with _mode(sys.stdin, on=_PROCESSED_INPUT, off=off):
        yield


def readable(streams: list[Any], timeout: float) -> list[Any]:
    """`select`, for pipes and the keyboard. It polls, as a pipe cannot be waited for."""
    deadline = time.perf_counter() + timeout
    while True:
        ready = [each for each in streams if (_has_key() if each is sys.stdin else has_data(each))]
        left = deadline - time.perf_counter()
        if ready or left <= 0:
            return ready
        time.sleep(min(left, _POLL_SECONDS))


def has_data(pipe: IO[bytes]) -> bool:
    """Whether a read would return at once, as it also does when the writer has left."""
    count = wintypes.DWORD()
    is_open = _kernel.PeekNamedPipe(_handle(pipe), None, 0, None, ctypes.byref(count), None)
    return not is_open or count.value > 0


def read_keys() -> bytes:
    """The keys that are waiting, as a POSIX terminal would send them."""
    keys = ""
    while _has_key():
        keys += _next_event(_kernel.ReadConsoleInputW) or ""
    return keys.encode(errors="replace")


def _has_key() -> bool:
    """Drops the events before the first key: of the mouse, the window, Shift, a key going up."""
    while (text := _next_event(_kernel.PeekConsoleInputW)) == "":
        _next_event(_kernel.ReadConsoleInputW)
    return text is not None


def _next_event(fetch: Any) -> str | None:
    """What the console's next event types, or None if there is no event."""
    event, count = _InputRecord(), wintypes.DWORD()
    if not fetch(_handle(sys.stdin), ctypes.byref(event), 1, ctypes.byref(count)):
        raise ctypes.WinError(ctypes.get_last_error())
    if not count.value:
        return None
    if event.kind != _KEY_EVENT or not event.is_down:
        return ""
    return str(_ARROWS.get(event.virtual_key, event.character.strip("\0")) * event.repeats)


@contextmanager
def _mode(console: IO[Any], *, on: int, off: int = 0) -> Iterator[None]:
    handle, before = _handle(console), _mode_of(console) or 0
    try:
        _kernel.SetConsoleMode(handle, before & ~off | on)
        yield
    finally:
        _kernel.SetConsoleMode(handle, before)


def _mode_of(stream: IO[Any]) -> int | None:
    mode = wintypes.DWORD()
    return mode.value if _kernel.GetConsoleMode(_handle(stream), ctypes.byref(mode)) else None


def _handle(stream: IO[Any]) -> wintypes.HANDLE:
    return wintypes.HANDLE(msvcrt.get_osfhandle(stream.fileno()))
