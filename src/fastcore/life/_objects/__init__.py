"""What a pattern settles into, and its name."""
