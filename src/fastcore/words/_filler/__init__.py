"""The crossword filler: its word tables, restarts and counting."""
