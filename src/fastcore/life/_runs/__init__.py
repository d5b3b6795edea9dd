"""Runs a pattern, by choosing among the engines of the plane and of arrays as it goes."""
