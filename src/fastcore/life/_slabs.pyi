"""Only other Cython modules use this one: see _slabs.pxd."""
