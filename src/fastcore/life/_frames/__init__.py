"""Which generations of a run a picture shows, and which of their cells."""
