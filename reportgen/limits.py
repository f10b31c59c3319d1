"""The stated limits. docs/limits.md lists them."""

from reportgen.errors import ReportgenError

MB = 2**20

COLUMNS = 250_000
ROWS = 100_000_000
CELLS = 5_000_000_000
# The exact fit decomposes a square matrix whose side is the smaller of rows and variables.
SMALLER_SIDE = 10_000
# Wide, transposed and pivoted tables are held whole.
CELLS_IN_MEMORY = 250_000_000
SHEET_CELLS = 30_000_000
# Formats that their library can only read whole.
WHOLE_FILE_BYTES = 1024 * MB
LINE_BYTES = 32 * MB
COMPRESSION_RATIO = 200
COMPRESSION_FREE_BYTES = 100 * MB
GROUP_LEVELS = 1_000


def check(amount: int, limit: int, what: str, way_out: str) -> None:
    if amount > limit:
        raise ReportgenError(f"Too large: {amount:,} {what}, and the limit is {limit:,}. {way_out}")


def check_shape(rows: int, columns: int) -> None:
    check(columns, COLUMNS, "columns", "Save the table with its variables in rows and use --transpose.")
    check(rows, ROWS, "rows", "Analyse a sample of the rows.")
    check(rows * columns, CELLS, "cells", "Analyse a sample of the rows.")


def check_in_memory(cells: int, why: str) -> None:
    check(cells, CELLS_IN_MEMORY, f"cells in a table that must be held whole {why}", "Keep fewer rows or columns.")


def check_compression(unpacked: int, packed: int) -> None:
    if unpacked > COMPRESSION_FREE_BYTES and unpacked > COMPRESSION_RATIO * packed:
        raise ReportgenError(
            f"The file unpacks to more than {COMPRESSION_RATIO} times its size, which is the limit. "
            "If you trust it, unpack it yourself or save it as plain CSV."
        )
