"""Reads word lists, and refuses the rows that could mean two things."""
