"""The decomposition itself, with and without gaps."""
