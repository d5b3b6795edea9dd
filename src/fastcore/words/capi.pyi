"""Nothing here is for Python: see capi.pxd."""
