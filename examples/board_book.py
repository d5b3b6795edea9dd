"""Solve every position of 3×4 noughts and crosses once, then play from the book.

Positions are stored packed and in canonical form, so one entry serves all of a board's images.
"""

import numpy as np
from numpy.typing import NDArray

from fastcore import board

GAME = board.Game(3, 4, k=3)


def successors(packed: NDArray[np.uint8], player: int) -> NDArray[np.uint8]:
    """The distinct canonical positions one move after these."""
    cells = board.unpack(packed, GAME.shape)
    parent, row, col = np.nonzero(cells == 0)
    children = cells[parent]
    children[np.arange(len(children)), row, col] = player
    return np.unique(GAME.canonical(board.pack(children))[0], axis=0)


def write_book() -> dict[bytes, tuple[int, int]]:
    """A best move for every unfinished position."""
    book, layer, player = {}, board.pack(np.zeros((1, *GAME.shape))), 2
    while len(layer):
        for packed, cells in zip(layer, board.unpack(layer, GAME.shape), strict=True):
            book[packed.tobytes()] = GAME.solve(cells).moves[0]
        layer = successors(layer, player)
        layer, player = layer[GAME.winner(layer) == 0], 3 - player
    return book


def main() -> None:
    book = write_book()
    print(f"The book has {len(book):,} positions of 3 bytes each.")
    cells, player = np.zeros(GAME.shape, np.uint8), 2
    while not (outcome := GAME.winner(board.pack(cells))):
        form, symmetry = GAME.canonical(board.pack(cells))
        cells[GAME.map_move(book[form.tobytes()], symmetry, inverse=True)] = player
        player = 3 - player
    print(board.to_text(cells))
    print(f"{['X wins', 'O wins', 'A draw'][outcome - 1]} after {np.count_nonzero(cells)} plies.")


if __name__ == "__main__":
    main()
