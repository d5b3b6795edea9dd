"""What a caller asks of a fill, checked and in one bundle."""

from collections.abc import Iterable
from dataclasses import dataclass

from fastcore.runtime.checks import brief, flag, integer
from fastcore.words._grids.cells import Slot

ANY_SCORE = -(2**62)
"""What `min_score=None` stands for."""


@dataclass(frozen=True)
class Options:
    """The fields are those of `fill`."""

    min_score: int = 1
    allow_repeats: bool = False
    allow_related: bool = False
    max_shared: int | None = None
    exclude: Iterable[str] = ()
    prefer: Iterable[str] = ()
    only: Iterable[Slot | str] | None = None
    theme: Iterable[str] = ()
    replaced: tuple[str, ...] = ()
    """These are excluded too, but no advice on a failure would let them back in."""

    def __post_init__(self) -> None:
        repeats = flag("allow_repeats", self.allow_repeats)
        checked: dict[str, object] = {
            "min_score": integer("min_score", self.min_score, low=ANY_SCORE, high=2**62),
            "allow_repeats": repeats,
            "allow_related": flag("allow_related", self.allow_related) or repeats,
            "exclude": word_list("exclude", self.exclude),
            "prefer": word_list("prefer", self.prefer),
            "theme": word_list("theme", self.theme),
        }
        if self.max_shared is not None:
            checked["max_shared"] = integer("max_shared", self.max_shared, low=1)
        if self.only is not None:
            if isinstance(self.only, str | Slot) or not isinstance(self.only, Iterable):
                raise TypeError(f"only must be a list of slots, not {brief(self.only)}")
            checked["only"] = tuple(self.only)
        vars(self).update(checked)


def least_score(min_score: int | None) -> int:
    return ANY_SCORE if min_score is None else min_score


def word_list(name: str, given: Iterable[str]) -> tuple[str, ...]:
    """Each line that is not blank, without the space around it or a file's byte-order mark."""
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        advice = "; put it in a list, where each line counts" if isinstance(given, str) else ""
        raise TypeError(f"{name} must be a list of words, not {brief(given)}{advice}")
    words = tuple(given)
    for word in words:
        if not isinstance(word, str):
            raise TypeError(f"{name} must be a list of words, and {brief(word)} is not one")
    lines = "\n".join(words).replace("\ufeff", "").splitlines()
    return tuple(filter(None, map(str.strip, lines)))
