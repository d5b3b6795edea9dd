"""What a pattern is, becomes and is made of."""
