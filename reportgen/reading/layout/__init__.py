"""Where a file's table lies: its header, and which lines are records."""
