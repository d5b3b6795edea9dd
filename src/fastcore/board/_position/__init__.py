"""What the batch kernels and the players both know about a game."""
