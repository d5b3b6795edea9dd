"""Turns states into colours, and colours into pixels."""
