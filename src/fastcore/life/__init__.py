"""Conway's Life and its relatives, on arrays and on the unbounded plane."""
