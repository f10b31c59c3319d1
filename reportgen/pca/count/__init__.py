"""How many components stand out from chance."""
