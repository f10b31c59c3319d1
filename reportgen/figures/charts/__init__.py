"""One module for each spec, with a function `draw`."""
