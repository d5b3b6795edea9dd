"""What a finished census holds: the record of its soups, its file, and its table."""
