"""Runs a pattern on a bounded grid, with the engines of arrays and of the plane."""
