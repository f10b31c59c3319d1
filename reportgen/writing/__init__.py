"""Findings to files: HTML, PDF, JSON and XLSX."""
