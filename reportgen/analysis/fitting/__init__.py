"""From a prepared table to a fitted Model."""
