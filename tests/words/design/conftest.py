import pytest

from fastcore.words._design import patterns


@pytest.fixture
def impatient(monkeypatch):
    """A design that has no fill soon gives up. A short timeout might end it before it had tried."""
    monkeypatch.setattr(patterns, "_HOPELESS_ROUNDS", 10)
