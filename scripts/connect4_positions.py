"""Writes the Connect Four positions that the tests and the benchmarks share.

Each comes from random moves, and BitBully scores it with the help of its opening book. A position
is kept if its set is not yet full. Run this from the top of the checkout, as
`python -m scripts.connect4_positions`.
"""

import random

from bitbully import BitBully, Board

from tests.board.connect4 import PATH, SETS, Case

HEADER = """\
# Connect Four positions, from scripts/connect4_positions.py. A line gives the columns played, and
# then BitBully's score: 0 for a draw, or else 22 less the winner's stones, negative for a loss.
"""


def random_position(rng: random.Random, stones: int) -> tuple[str, Board]:
    """A game in which no one could win at once, so far."""
    while True:
        columns, board = "", Board()
        while len(columns) < stones and (moves := board.legal_moves(non_losing=True)):
            column = rng.choice(sorted(moves))
            board.play(column)
            columns += str(column)
        if len(columns) == stones:
            return columns, board


def main() -> None:
    rng, solver, lines = random.Random(0), BitBully(opening_book="12-ply-dist"), []
    for kind in SETS.values():
        found: dict[str, int] = {}
        while len(found) < kind.count:
            columns, board = random_position(rng, rng.choice(kind.stones))
            score = solver.mtdf(board)
            if Case(columns, score).plies in kind.plies:
                found[columns] = score
        lines += [f"{columns} {score}\n" for columns, score in found.items()]
    PATH.write_text(HEADER + "".join(lines))


if __name__ == "__main__":
    main()
