"""Reads what a sprite can be made from."""
