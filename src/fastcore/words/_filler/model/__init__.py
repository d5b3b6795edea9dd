"""A grid, a word list and the rules of a fill, as a constraint satisfaction problem."""
