import signal
from contextlib import suppress

import pytest

from fastcore.cli import signals

NUMBERS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


@pytest.fixture(params=NUMBERS, ids=lambda number: number.name)
def number(request):
    before = signal.signal(request.param, signal.default_int_handler)
    yield request.param
    signal.signal(request.param, before)


def stopped(command):
    with signals.caught(), pytest.raises(KeyboardInterrupt):
        command()
    return signals.exit_status() - 128


def test_a_second_signal_does_not_stop_the_clean_up(number):
    done = []

    def command():
        try:
            signal.raise_signal(number)
            done.append("work")
        finally:
            signal.raise_signal(number)
            done.append("clean-up")

    assert (stopped(command), done) == (number, ["clean-up"])
    assert signal.getsignal(number) is signal.default_int_handler


@pytest.mark.parametrize("early", [False, True])
def test_held_signals_stop_only_what_lets_them_through(number, early):
    done = []

    def command():
        with signals.held():
            if early:
                signal.raise_signal(number)
            with suppress(KeyboardInterrupt), signals.let_through():
                done.append("search")
                signal.raise_signal(number)
                done.append("more search")
            signal.raise_signal(number)
            done.append("report")

    assert (stopped(command), done) == (number, ["search", "report"][early:])


def test_a_second_signal_does_not_stop_the_clean_up_around_a_held_block(number):
    done = []

    def command():
        try:
            with signals.held(), signals.let_through():
                signal.raise_signal(number)
        finally:
            signal.raise_signal(number)
            done.append("clean-up")

    assert (stopped(command), done) == (number, ["clean-up"])


def test_a_command_that_is_stuck_can_still_be_stopped(number, monkeypatch):
    done = []

    def command():
        with signals.held():
            for now in (0, 1, 60):
                monkeypatch.setattr(signals, "perf_counter", lambda now=now: now)
                signal.raise_signal(number)
                done.append(now)

    assert (stopped(command), done) == (number, [0, 1])


def test_an_ignored_signal_stays_ignored(number):
    signal.signal(number, signal.SIG_IGN)
    with signals.caught():
        assert signal.getsignal(number) == signal.SIG_IGN
