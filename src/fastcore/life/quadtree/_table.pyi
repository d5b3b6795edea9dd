"""Has only C functions."""
