"""The cells and slots of a grid, their edits and their picture."""
