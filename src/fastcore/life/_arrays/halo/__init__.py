"""The engine that looks up a byte a cell, within a halo."""
