"""`Classification`: what a pattern settles into."""

from typing import Literal, NamedTuple


class Classification(NamedTuple):
    """What `Pattern.classify` found. Fields that do not apply to its kind are None.

    Attributes:
        kind: "dies", "still life", "oscillator", "spaceship" or "unknown".
        period: The generations after which it repeats.
        displacement: How far it moves in one period, as (dx, dy).
        apgcode: The name that Catagolue gives it.
        transient: The generations before it has died or entered its cycle. This is 0 if it is
            periodic as it stands.
    """

    kind: Literal["dies", "still life", "oscillator", "spaceship", "unknown"]
    period: int | None = None
    displacement: tuple[int, int] | None = None
    apgcode: str | None = None
    transient: int | None = None
