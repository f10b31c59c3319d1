"""Rows and columns that only sum up the others."""
