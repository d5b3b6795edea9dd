"""The engines that keep a bit a cell."""
