"""Builds examples/from_cython.pyx against the installed package, as a user would."""

import importlib.machinery
import importlib.util
import shutil
import subprocess
import sys

import numpy as np
import pytest

from fastcore import board, life, vecmath, words
from tests.support import ROOT

pytestmark = pytest.mark.native


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("client")
    shutil.copy(ROOT / "examples/from_cython.pyx", folder)
    command = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", "from_cython.pyx"]
    subprocess.run([*command, "-X", "freethreading_compatible=True"], cwd=folder, check=True)
    spec = importlib.machinery.PathFinder.find_spec("from_cython", [str(folder)])
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_rsqrt(client, isa):
    values = np.arange(300, dtype=np.float32)
    expected = vecmath.rsqrt(values, steps=2)
    client.inverse_roots(values, 2)
    assert np.array_equal(values, expected)
    with pytest.raises(ValueError, match="steps must be 0 to 3"):
        client.inverse_roots(values, 4)


def test_life(client, isa):
    cells = np.random.default_rng(1).integers(0, 2, (37, 70), np.uint8)
    expected = life.step(cells, 25)
    client.advance(cells, 25)
    assert np.array_equal(cells, expected)
    with pytest.raises(ValueError, match="negative"):
        client.advance(cells, -1)


def test_board(client, isa):
    cells = np.random.default_rng(1).integers(0, 3, (5, 7), np.uint8)
    assert client.pack_board(cells) == board.pack(cells).tobytes()
    with pytest.raises(ValueError, match="0, 1 or 2"):
        client.pack_board(cells + 1)


def test_words(client):
    scores = {"": 1, "\0": 2, "cat": 3, "été": 4, "€": 5, "🐈": 6}
    dictionary = words.Dictionary(scores)
    assert {word: client.score_of(dictionary, word.encode()) for word in scores} == scores
    for absent in (b"ca", b"\xc0\x80", b"\xe2\x82"):
        assert client.score_of(dictionary, absent) is None
    with pytest.raises(TypeError):
        client.score_of(None, b"cat")
    rows = np.array(["cat", "cot", "été"]).view(np.uint32).reshape(3, 3)
    assert client.count_words(dictionary, rows) == 2


def test_walking_the_trie(client):
    dictionary = words.Dictionary(["a", "at", "cab", "can", "cat", "ca🐈", "té"])
    assert client.words_in(dictionary, np.array(["xcaté"]).view(np.uint32)) == 4
    hints = [client.hints(dictionary, prefix) for prefix in ("", "ca", "t", "cat", "xa")]
    assert hints == [(3, "act"), (4, "bnt"), (1, "é"), (0, ""), (0, "")]
    assert client.hints(words.Dictionary([]), "") == (0, "")
