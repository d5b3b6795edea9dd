"""Checks the arguments of the drawing calls."""
