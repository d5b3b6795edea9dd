"""Turns a rule's table into the list of selects that `run_circuit` in logic.h evaluates."""

from functools import lru_cache

_DEAD_WIRE, _FIRST_GATE = 9, 11
# The size of a decision diagram depends on the order in which it asks about the cells.
_ORDERS = (
    (0, 1, 2, 5, 8, 7, 6, 3, 4),
    (4, 0, 1, 2, 5, 8, 7, 6, 3),
    (1, 5, 7, 3, 0, 2, 8, 6, 4),
    (4, 1, 5, 7, 3, 0, 2, 8, 6),
)


@lru_cache(maxsize=64)
def circuit(table: bytes) -> bytes:
    """A reduced binary decision diagram: the mask, set and clear wires of each gate in turn.

    Nine inputs never need more than 141 gates, and there is always at least one.
    """
    return min((_diagram(table, order) for order in _ORDERS), key=len)


def _diagram(table: bytes, order: tuple[int, ...]) -> bytes:
    gates: dict[tuple[int, int, int], int] = {}

    def wire(config: int, asked: int) -> int:
        if asked == len(order):
            return _DEAD_WIRE + table[config]
        cell = order[asked]
        alive, dead = wire(config | 1 << cell, asked + 1), wire(config, asked + 1)
        if alive == dead and asked:
            return alive
        return gates.setdefault((cell, alive, dead), _FIRST_GATE + len(gates))

    wire(0, 0)
    return bytes(number for gate in gates for number in gate)
