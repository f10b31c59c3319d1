"""Tables whose chunks are held by the workers of a Dask cluster. Nothing here is imported for any other table."""
