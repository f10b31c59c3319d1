"""Figures, drawn by matplotlib from plain descriptions (`specs`) so that a second process can do the drawing."""
