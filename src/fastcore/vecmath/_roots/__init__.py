"""The loops of `rsqrt` and `normalize`."""
