"""Ctrl-C, SIGTERM and SIGHUP: each stops a command by raising KeyboardInterrupt.

A command that has work to keep holds them, and lets them through only where it can be stopped:

    with signals.held():
        with suppress(KeyboardInterrupt), signals.let_through():
            search(best)
        save_and_report(best)

Whatever must be given back, such as a child process or the terminal, is taken by a `guarded`
function.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial, wraps
from pathlib import Path
from time import perf_counter
from types import FrameType
from typing import Any, ParamSpec, TypeVar

_P = ParamSpec("_P")
_T = TypeVar("_T")

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # The last is Ctrl-Break, on Windows.
_PATIENCE = 5.0
"""A signal that comes this many seconds after a waiting one gets through: the command is stuck."""


@dataclass
class _State:
    terminals: list[int] = field(default_factory=list)  # Of the descriptors for output.
    first: int | None = None  # The first signal that came.
    in_held_block: bool = False
    may_raise: bool = True  # Each raise clears this, so that the clean-up is not stopped in turn.
    waiting_since: float | None = None  # When a signal came that has not been raised yet.


_state = _State()


@contextmanager
def caught() -> Iterator[None]:
    """Handle the signals in this block, but for any that is ignored, as under nohup."""
    global _state
    _state = _State([descriptor for descriptor in (1, 2) if os.isatty(descriptor)])
    with ExitStack() as undo:
        undo.callback(setattr, sys, "unraisablehook", sys.unraisablehook)
        sys.unraisablehook = partial(_stop_after_finaliser, sys.unraisablehook)
        if threading.current_thread() is threading.main_thread():
            for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    undo.callback(signal.signal, number, signal.signal(number, _handle))
        yield


@contextmanager
def held() -> Iterator[None]:
    """Let the block finish, and then raise KeyboardInterrupt if any signal has come."""
    _state.in_held_block, _state.may_raise = True, False
    try:
        yield
    finally:
        # After a signal the command is ending, and a second must not stop its clean-up.
        _state.in_held_block, _state.may_raise = False, _state.first is None
    if _state.first is not None:
        _stop()


@contextmanager
def let_through() -> Iterator[None]:
    """Within `held`, let one signal stop this block. One that is waiting stops it at once."""
    _state.may_raise = True
    try:
        if _state.waiting_since is not None:
            _stop()
        yield
    finally:
        _state.may_raise = False


def guarded(generator: Callable[_P, Iterator[_T]]) -> Callable[_P, AbstractContextManager[_T]]:
    """Like `contextmanager`, but a signal can stop only the block, not the set-up or the clean-up.

    The generator does not see the block's exception.
    """

    @contextmanager
    @wraps(generator)
    def manager(*arguments: _P.args, **options: _P.kwargs) -> Iterator[_T]:
        with ExitStack() as stack:
            with _postponed():
                value = stack.enter_context(contextmanager(generator)(*arguments, **options))
            try:
                yield value
            finally:
                with _postponed():
                    stack.close()

    return manager


def are_held() -> bool:
    return _state.in_held_block


def exit_status() -> int:
    """What a shell gives for a program that the first signal ended."""
    return 128 + (_state.first or signal.SIGINT)


@contextmanager
def _postponed() -> Iterator[None]:
    """Let a short block finish before a signal has its usual effect, inside `held` or not."""
    could_raise, _state.may_raise = _state.may_raise, False
    try:
        yield
    finally:
        _state.may_raise = could_raise
    if could_raise and _state.waiting_since is not None:
        _stop()


def _silence_lost_terminals() -> None:
    """Writing to a terminal that has hung up fails, which would cost the files yet to save."""
    for descriptor in _state.terminals:
        if not os.isatty(descriptor):
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), descriptor)


def _handle(number: int, frame: FrameType | None) -> None:
    _state.first = _state.first or number
    _silence_lost_terminals()
    if _state.waiting_since is None:
        _state.waiting_since = perf_counter()
    if perf_counter() - _state.waiting_since > _PATIENCE:
        _stop()
    elif _state.may_raise:
        _stop_outside_imports(frame)


def _stop_outside_imports(frame: FrameType | None) -> None:
    """An extension that is starting may drop a KeyboardInterrupt, or make it an ImportError."""
    outermost = None
    while frame:
        if frame.f_code.co_name == "_find_and_load":  # Where importlib starts on a module.
            outermost = frame
        frame = frame.f_back
    if outermost is None:
        _stop()
    sys.setprofile(lambda at, event, _: _stop() if at is outermost and event == "return" else None)


def _stop_after_finaliser(report: Callable[[Any], object], unraisable: Any) -> None:
    """Python drops what a finaliser raises, so raise again at the next call."""
    if unraisable.exc_type is KeyboardInterrupt:
        sys.setprofile(lambda frame, event, argument: _stop() if event.endswith("call") else None)
    else:
        report(unraisable)


def _stop() -> None:
    _state.may_raise, _state.waiting_since = False, None
    raise KeyboardInterrupt
