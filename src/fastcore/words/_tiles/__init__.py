"""The move generator of `TileGame`."""
