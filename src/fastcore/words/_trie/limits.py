"""The limits of a dictionary and its queries."""

DEFAULT_SCORE = 50
MAX_SCORE = 2**53  # In magnitude, so that every score is exact as a float.
MAX_WORD_LENGTH = 10_000
MAX_WORDS = 100_000_000
MAX_TOTAL_LETTERS = 1_000_000_000
MAX_UNITS = 1 << 26  # A link has 26 bits for a base.

MAX_LIST_BYTES = 1 << 30  # After unpacking.
MAX_COMPILED_BYTES = 8 * (MAX_UNITS + MAX_WORDS) + (5 << 20)  # Arcs, scores and the alphabet.

MAX_QUERY_LENGTH = 50_000  # For patterns and racks.
MAX_DISTANCE = 30
MAX_BOARD_SIDE = 1000
