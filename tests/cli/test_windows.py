"""The command on Windows's own console and pipes."""

import subprocess
import sys

import pytest

pytestmark = [
    pytest.mark.native,
    pytest.mark.skipif(sys.platform != "win32", reason="needs Windows"),
]

KEYS = r"""
import ctypes, os, sys
from fastcore.cli import console, terminal
from fastcore.cli.console import windows

sys.stdin = open(os.open("CONIN$", os.O_RDWR), encoding="utf-8")
sys.stdout = sys.__stdout__ = open(os.open("CONOUT$", os.O_RDWR), "w", encoding="utf-8")

def send(kind=1, is_down=True, virtual_key=0, character="\0"):
    event = windows._InputRecord(kind, is_down, 1, virtual_key, 0, character, 0)
    assert ctypes.windll.kernel32.WriteConsoleInputW(
        windows._handle(sys.stdin), ctypes.byref(event), 1, ctypes.byref(ctypes.c_ulong())
    )

before = windows._mode_of(sys.stdin)
with console.standard_streams():
    assert terminal.is_interactive()
    with terminal.full_screen():
        assert windows._mode_of(sys.stdin) != before
        send(virtual_key=0x10)  # Shift.
        send(is_down=False, character="x")
        assert terminal.read_keys(0.01) == b""
        send(character="à"), send(virtual_key=0x26), send(character="\x11")
        assert terminal.read_keys(None) == "à\x1b[A\x11".encode()

        reading, writing = (open(end, mode, 0) for end, mode in zip(os.pipe(), ("rb", "wb")))
        assert terminal.wait_for([sys.stdin, reading], 0) == []
        writing.write(b"frame")
        assert terminal.wait_for([sys.stdin, reading]) == [reading]
assert windows._mode_of(sys.stdin) == before
assert not console.is_terminal(open(os.devnull))
"""


def test_keys_and_pipes_are_waited_for_and_the_console_is_restored():
    done = subprocess.run(
        [sys.executable, "-c", KEYS],
        stderr=subprocess.PIPE,
        creationflags=subprocess.CREATE_NO_WINDOW,  # A console of its own, unseen.
        timeout=200,
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")


def test_a_pipe_gets_utf_8_and_its_reader_may_leave(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setenv("PYTHONUTF8", "0")
    words = "".join(f"ж{number:05}\n" for number in range(50_000))
    (tmp_path / "list.txt").write_text(words, "utf-8")
    with subprocess.Popen(
        [sys.executable, "-m", "fastcore", "words", "match", "*", "-d", "list.txt"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=tmp_path,
    ) as process:
        assert process.stdout.readline().decode().split() == ["ж00000"]
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)
