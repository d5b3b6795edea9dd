"""The engine that keeps a byte a cell."""
