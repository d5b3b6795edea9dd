"""One engine for each kind of query, and the parsing of their text."""
