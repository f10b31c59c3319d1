"""Bytes to a table of numbers and texts."""
