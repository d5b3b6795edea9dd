"""What a rule is: its notation, its grid, and the circuits that run it."""
