"""The engine for chaos: tiles that sleep while nothing changes."""
