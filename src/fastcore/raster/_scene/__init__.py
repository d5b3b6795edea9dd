"""Commands, and how a pose becomes one."""
