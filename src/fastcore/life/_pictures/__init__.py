"""What `draw` and `animate` are made of."""
