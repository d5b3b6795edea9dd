"""The search for boxes that overlap."""
