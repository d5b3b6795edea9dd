"""The `fastcore` command: one module a subcommand."""
