"""The statistics, on NumPy and SciPy alone. docs/methods.md states each method."""
