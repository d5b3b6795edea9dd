"""What a tile map holds, its cache of composited cells, and what of them a frame shows."""
