"""Users' arrays and Surfaces, as rows of pixels."""
