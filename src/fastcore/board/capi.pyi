"""Has no Python names: see capi.pxd."""
