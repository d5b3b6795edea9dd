"""The grid behind `pairs_within` and `neighbours`, and what they share with `inverse_square`."""
