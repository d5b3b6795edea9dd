"""Solving 4×4, k=4 against easyAI's `Negamax` with a transposition table, from an empty table.

easyAI gets its fastest form: bitboards, `unmake_move`, a test of only the lines through the last
move, the centre cells first, and a window that any win closes. It finds the value and one move,
while we also find every best move.
"""

from easyAI import Negamax, TranspositionTable, TwoPlayerGame

from fastcore.board import Game
from pyref.board import lines

MASKS = [sum(1 << 4 * row + col for row, col in line) for line in lines(4, 4, 4)]
THROUGH = {1 << cell: [mask for mask in MASKS if mask >> cell & 1] for cell in range(16)}
BEST_FIRST = sorted(THROUGH, key=lambda move: (not move & 0x0660, -len(THROUGH[move])))


class FourInARow(TwoPlayerGame):
    def __init__(self):
        self.current_player, self.own, self.other, self.lost = 1, 0, 0, False

    def possible_moves(self):
        taken = self.own | self.other
        return [move for move in BEST_FIRST if not move & taken]

    def make_move(self, move):
        stones = self.own | move
        self.own, self.other = self.other, stones
        for mask in THROUGH[move]:
            if stones & mask == mask:
                self.lost = True

    def unmake_move(self, move):
        self.own, self.other, self.lost = self.other ^ move, self.own, False

    def is_over(self):
        return self.lost or self.own | self.other == 0xFFFF

    def scoring(self):
        return -self.lost

    def ttentry(self):
        return self.own << 16 | self.other


def easyai_value():
    search = Negamax(16, win_score=1, tt=TranspositionTable())
    search(FourInARow())
    return search.alpha


def test_solve(clock, report):
    ours = clock("fastcore", Game(4, 4, 4).solve)
    peer = clock("easyAI", easyai_value, rounds=3)
    assert ours.result.value == peer.result == 0
    report.versus("Solve 4×4, k=4", ours, peer, target=100)
