"""Life for other Cython modules: see capi.pxd."""
