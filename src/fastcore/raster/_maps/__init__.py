"""Tile maps: their files, their cache of flattened cells, and what of them a frame shows."""
