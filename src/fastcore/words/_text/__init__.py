"""Folds words, and knows the alphabets and capitals of languages."""
