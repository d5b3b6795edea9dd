"""The direct sum and the tree behind `inverse_square` and `potential`."""
