"""The crossword filler. `fastcore.words` re-exports its public names."""
