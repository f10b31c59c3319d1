"""The plans of figures that several sections draw."""
