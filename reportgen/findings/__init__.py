"""The facts that a report may state. The templates hold the wording; docs/reports.md lists the fields."""
