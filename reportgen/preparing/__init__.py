"""From a table to the matrix that is fitted, with an account of every decision."""
