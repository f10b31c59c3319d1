"""The bundled kinds of data. Each is a folder whose `__init__.py` declares its `KIND`."""

# The first with strong evidence wins, so the most particular come first.
TRIED = ("counts", "spectra", "composition", "series", "survey", "mixed")
