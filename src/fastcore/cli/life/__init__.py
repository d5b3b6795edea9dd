"""`fastcore life`."""

from fastcore.cli.life.command import command, demo

__all__ = ["command", "demo"]
