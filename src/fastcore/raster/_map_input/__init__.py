"""Checks what a tile map is made from: its tiles, its cells and its options."""
