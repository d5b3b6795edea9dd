"""The engine for patterns that repeat in space and time."""
