"""How far results move under other rows and other choices."""
