"""Which rows are unusual, among those fitted and among new ones."""
