"""The order of the rows in time, and whether their values wander."""
