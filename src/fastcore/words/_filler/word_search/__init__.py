"""One depth-first search, guided by belief propagation."""
