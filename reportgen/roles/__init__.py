"""What becomes of each column: options first, then privacy vetoes, what the file declares, and a score."""
