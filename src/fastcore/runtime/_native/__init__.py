"""Building blocks for `.pyx` and C files: memory, budgets, bits and a hash table."""
