"""Shares the work of drawing among threads."""
