"""The measurement of magic constants."""
