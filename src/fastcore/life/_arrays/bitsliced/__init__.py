"""The engine that keeps a bit a cell."""
