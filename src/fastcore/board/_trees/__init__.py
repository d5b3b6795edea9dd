"""The trees of `Search`."""
