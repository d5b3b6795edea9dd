"""The engines that run a pattern on the unbounded plane."""
