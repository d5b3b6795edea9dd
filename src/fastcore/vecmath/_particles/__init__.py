"""The loops of `inverse_square`, `pairs_within` and `neighbours`."""
