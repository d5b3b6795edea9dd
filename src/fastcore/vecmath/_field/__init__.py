"""The direct sum behind `inverse_square`."""
