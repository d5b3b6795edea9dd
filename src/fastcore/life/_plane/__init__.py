"""The two engines of the unbounded plane, and the C that they share."""
