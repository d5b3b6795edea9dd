"""How a pattern is stored: a quadtree that holds each distinct square once."""
