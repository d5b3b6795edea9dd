"""The searches that choose a move in one position."""
