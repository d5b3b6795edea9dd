"""Folds words, and reads word lists."""
