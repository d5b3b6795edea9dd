"""The exact solver for four in a row with gravity, on boards that fit in one word."""
