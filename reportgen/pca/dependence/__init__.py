"""How the rows depend on each other, and what they are then worth."""
