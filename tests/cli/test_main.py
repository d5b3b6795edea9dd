import os
import re
import subprocess
import sys
from itertools import chain
from types import SimpleNamespace

import click
import pytest
from PIL import Image

from fastcore import runtime
from fastcore.cli.console import duration, printable
from fastcore.cli.demo import PICTURES
from fastcore.cli.main import COMMANDS, main


def test_lists_every_command(cli):
    status, out, _ = cli()
    assert status == 0
    assert re.findall(r"(?m)^  ([a-z]+) ", out) == list(COMMANDS)


def test_info(cli):
    info = runtime.info()
    out = " ".join(cli("info").out.split())
    assert f"instruction set {info.isa} " in out
    assert f"threads {info.threads} " in out
    assert info.version in cli("--version").out


@pytest.mark.parametrize(
    ("system", "advice"),
    [("darwin", "brew install libomp"), ("linux", "GCC"), ("sunos5", "compiler's OpenMP")],
)
@pytest.mark.parametrize("openmp", [False, True])
def test_info_says_how_to_get_threads(cli, monkeypatch, system, advice, openmp):
    info = runtime.info()._replace(openmp=openmp)
    monkeypatch.setattr(runtime, "info", lambda: info)
    monkeypatch.setattr("fastcore.cli.info.sys", SimpleNamespace(platform=system))
    assert (advice in cli("info").out) != openmp


@pytest.mark.parametrize("command", ["", *COMMANDS])
@pytest.mark.parametrize("mistake", ["--no-such-option", "--bad\x1b[31m\nname"])
def test_a_usage_error_is_one_plain_line(cli, command, mistake):
    status, out, err = cli(*command.split(), mistake)
    assert (status, out) == (2, "")
    assert err.startswith("fastcore: ")
    assert err[:-1].isprintable()


@pytest.mark.native
def test_demo_times_every_family_and_names_its_pictures(cli, tmp_path):
    status, out, err = cli("demo")
    assert (status, err) == (0, "")
    folder = tmp_path / "fastcore-demo"
    assert f"Pictures are in {folder.resolve()}" in out
    assert len(re.findall(r"(?m)\d (ns|µs|ms|s) *$", out)) >= 6
    pictures = list(folder.iterdir())
    assert {path.name for path in pictures} == set(chain(*PICTURES.values()))
    for path in pictures:
        with Image.open(path) as picture:
            darkest, lightest = picture.convert("L").getextrema()
            assert lightest - darkest > 50, path.name


def test_demo_into_a_file_is_refused(cli, tmp_path):
    (tmp_path / "taken").touch()
    assert cli("demo", "-o", "taken").status == cli("demo", "-o", "taken/inside").status == 2


@pytest.mark.native
def test_runs_as_a_module():
    done = subprocess.run([sys.executable, "-m", "fastcore", "nope"], capture_output=True)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


@pytest.mark.native
def test_ctrl_c_while_the_command_loads_is_silent():
    script = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(
    lambda event, about: (event, *about[:1]) == ("import", "click.core")
    and signal.raise_signal(signal.SIGINT)
)
runpy.run_module("fastcore", run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


@pytest.mark.native
@pytest.mark.parametrize("argument", ["info", "--version"])
def test_an_unknown_instruction_set_is_one_line(argument, monkeypatch):
    monkeypatch.setenv("FASTCORE_ISA", "mmx")
    done = subprocess.run([sys.executable, "-m", "fastcore", argument], capture_output=True)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert done.stderr.startswith(b"fastcore: FASTCORE_ISA='mmx'")


def test_an_argument_is_never_expanded_as_a_file_name(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "src").mkdir()
    (tmp_path / "list.txt").write_text("cat\nhorse\n")
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["fastcore", "words", "match", "???", "-d", "list.txt"])
    with pytest.raises(SystemExit):
        main()
    assert capsys.readouterr().out.split() == ["cat"]


def test_control_characters_are_escaped_and_letters_are_not():
    assert printable("é\x1b[2J\u202e字") == r"é\x1b[2J\u202e字"


def test_durations():
    shown = [duration(seconds) for seconds in (3.21e-8, 9.996e-4, 0.25, 12.34, 4321)]
    assert shown == ["32.1 ns", "1 ms", "250 ms", "12.3 s", "4,321 s"]
