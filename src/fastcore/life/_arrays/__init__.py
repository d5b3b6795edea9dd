"""Life on arrays: the engines, and the choice between them."""
