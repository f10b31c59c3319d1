"""Help for plugin authors."""
