"""The table that every stage after reading works on."""
