"""Runs a command on a real pseudo-terminal, as a user at a keyboard would."""

import os
import select
import signal
import subprocess
import sys
import time

import pytest

if os.name == "posix":
    import termios

_PATIENCE = 200  # Seconds. Only a failing test waits this long.

# Only a controlling terminal turns Ctrl-C into a signal, and hangs up on its session. A suite
# that runs in the background would also pass on signals that are ignored.
_TAKE_TERMINAL = """
import fcntl, os, signal, sys, termios
for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTERM, signal.SIGTSTP):
    signal.signal(number, signal.SIG_DFL)
signal.pthread_sigmask(signal.SIG_SETMASK, [])
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
"""


class PseudoTerminal:
    r"""`fastcore` with these arguments, or Python with them if `module` is None.

        with PseudoTerminal("xo") as terminal:
            terminal.expect("Ctrl-Q")
            terminal.press("\x11")
            assert terminal.wait() == 0
            assert terminal.is_restored()

    Give a file as `stdout` to leave only the keyboard and standard error on the terminal.
    """

    def __init__(self, *arguments, module="fastcore", columns=80, rows=24, cwd=None, stdout=None):
        if os.name != "posix":
            pytest.skip("needs POSIX terminals")
        self._master, self._slave = os.openpty()
        self._received = b""
        self._expected_up_to = 0
        self._first_mode = self._mode()
        self.resize(columns, rows)
        program = ["-m", module] if module else []
        sizeless = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [sys.executable, "-c", _TAKE_TERMINAL, *program, *map(str, arguments)],
            stdin=self._slave,
            stdout=stdout or self._slave,
            stderr=self._slave,
            cwd=cwd,
            env=sizeless | {"TERM": "xterm-256color", "PYTHONUTF8": "1"},
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.hang_up()  # On macOS a process cannot end while its terminal holds unread output.
        self.process.wait()
        os.close(self._slave)

    @property
    def output(self):
        """All that has been read so far, escape sequences included. Lines end in CR LF."""
        return self._received.decode(errors="replace")

    def expect(self, text):
        """Wait for `text`. Returns what came since the last `expect`, up to the end of `text`."""
        wanted, start = text.encode(), self._expected_up_to
        self.wait_until(lambda: self._received.find(wanted, start) >= 0, f"print {text!r}")
        self._expected_up_to = self._received.find(wanted, start) + len(wanted)
        return self._received[start : self._expected_up_to].decode(errors="replace")

    def read(self, timeout=0):
        """Take in what arrives within `timeout` seconds, if anything, and return its bytes."""
        if self._master is None:
            time.sleep(timeout)
        elif select.select([self._master], [], [], timeout)[0]:
            self._received += (data := os.read(self._master, 1 << 16))
            return data
        return b""

    def press(self, keys):
        os.write(self._master, keys.encode())

    def resize(self, columns, rows):
        termios.tcsetwinsize(self._slave, (rows, columns))

    def hang_up(self):
        """Close the terminal's window."""
        if self._master is not None:
            os.close(self._master)
            self._master = None

    def wait(self):
        """Read until the command ends, and return its exit status."""
        self.wait_until(lambda: self.process.poll() is not None, "end")
        while self.read():
            pass
        return self.process.returncode

    def wait_until(self, condition, goal):
        """Read until `condition()` holds. `goal` completes "the command did not ..."."""
        deadline = time.monotonic() + _PATIENCE
        while True:
            ended = self.process.poll() is not None
            silent = not self.read(0.005)
            if condition():
                return
            if (ended and silent) or time.monotonic() > deadline:
                pytest.fail(f"the command did not {goal}; it last printed {self.output[-2000:]!r}")

    def is_restored(self):
        """Whether the terminal has its first mode, its main screen and its cursor."""
        last = self._received.rfind
        return (
            self._mode() == self._first_mode
            and last(b"\x1b[?1049l") >= last(b"\x1b[?1049h")
            and last(b"\x1b[?25h") >= last(b"\x1b[?25l")
        )

    def _mode(self):
        mode = termios.tcgetattr(self._master)  # macOS revokes the other end with its session.
        mode[3] &= ~termios.PENDIN  # macOS sets this by itself, on a return to whole lines.
        return mode


def run_script(script, *arguments, cwd=None):
    """Its status and its output, on a terminal. On Windows a pipe stands in for that."""
    if os.name != "posix":
        command = [sys.executable, script, *arguments]
        done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return done.returncode, done.stdout.decode()
    with PseudoTerminal(script, *arguments, module=None, cwd=cwd) as terminal:
        return terminal.wait(), terminal.output
