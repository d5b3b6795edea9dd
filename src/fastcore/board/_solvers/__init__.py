"""The exact solvers: one for any game, and one for Connect Four on a board that fits in a word."""
