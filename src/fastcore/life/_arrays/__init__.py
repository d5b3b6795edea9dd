"""Life on arrays: the two engines, and the choice between them."""
