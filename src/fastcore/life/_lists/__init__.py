"""Small patterns of two states, as sorted lists of their cells."""
