"""Paints the pixels of one region."""
