"""Later tables against a stored result: `project` and `--compare`."""
