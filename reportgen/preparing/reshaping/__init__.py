"""Turn, spread and join tables."""
