"""Readable pure-Python definitions of what the kernels compute. The tests compare the two."""
