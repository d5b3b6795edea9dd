"""The drawing verbs of a canvas and a batch, and the commands that each call becomes."""
