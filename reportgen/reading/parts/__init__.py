"""A table that comes in many parts, read here or on Dask workers."""
