"""Grids as text, `.ipuz` and `.puz`."""
