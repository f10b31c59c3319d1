"""What each cell means: a number, a word or a gap."""
