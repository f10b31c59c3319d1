"""The result's tables as a workbook."""
