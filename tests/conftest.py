import gc
import os
import signal
import warnings
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fastcore.cli.main import main
from fastcore.runtime._simd import dispatch

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"

# A suite that runs in the background, or under nohup, starts with these ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.register_profile("emulated", settings.get_profile("seeded"), max_examples=10)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Hypothesis's first run asks the collector who holds its generator, which freezing would hide.
    given(st.none())(lambda _: None)()
    gc.freeze()  # Else a full collection takes 0.2 s, which may fall in a test that reads a clock.


@pytest.fixture(params=dispatch.ISAS)
def isa(request):
    """Runs the test on each instruction set."""
    before = dispatch.current_isa()
    dispatch.select_isa(request.param)
    yield request.param
    dispatch.select_isa(before)


@pytest.fixture(params=[1, 2, 5])
def threads(request):
    return request.param


@pytest.fixture
def unclosed_files():
    """A signal between `open` and `with` leaves the closing to the garbage collector."""
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        yield
        gc.collect()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs the `fastcore` command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Outcome(ended.value.code, *capsys.readouterr())

    return run
