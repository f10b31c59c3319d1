"""The facts that a report may state. The templates hold the wording; docs/templates.md lists the fields."""
