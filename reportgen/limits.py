"""The stated limits. docs/limits.md lists them."""

from reportgen.errors import ReportgenError

MB = 2**20

# Polars spends some kilobytes on every column of every chunk.
COLUMNS = 250_000
# A few numbers per row stay in memory, however the table is stored.
ROWS = 100_000_000
# At eight bytes each, these take 40 GB of temporary file.
CELLS = 5_000_000_000
# The exact fit decomposes a square matrix whose side is the smaller of rows and variables.
SMALLER_SIDE = 10_000
# Wide, transposed and pivoted tables are held whole.
CELLS_IN_MEMORY = 250_000_000
# Each cell of a sheet is held twice, in calamine and as a Python object: about 2 GB.
SHEET_CELLS = 30_000_000
# Formats that their library can only read whole.
WHOLE_FILE_BYTES = 1024 * MB
# Over a hundred bytes for each of the most columns.
LINE_BYTES = 32 * MB
# No label or category is longer, and no other text is used.
TEXT_CHARACTERS = 500
# Real tables shrink 3 to 30 times. What unpacks to little does no harm at any ratio.
COMPRESSION_RATIO = 200
COMPRESSION_FREE_BYTES = 100 * MB
# JSON records are laid out in full. Beyond this many cells, one in so many must have a value, as even in word counts.
SCATTERED_FREE_CELLS = 5_000_000
CELLS_PER_VALUE = 200
# More files than this in a folder are someone's whole disk, not one table.
PARTS = 100_000
# Each level costs a row of every table of group means.
GROUP_LEVELS = 1_000


def check(amount: int, limit: int, what: str, way_out: str) -> None:
    if amount > limit:
        raise ReportgenError(f"Too large: {amount:,} {what}, and the limit is {limit:,}. {way_out}")


def check_shape(rows: int, columns: int) -> None:
    check(columns, COLUMNS, "columns", "Save the table with its variables in rows and use --transpose.")
    check_rows(rows)
    check(rows * columns, CELLS, "cells", "Analyse a sample of the rows.")


def check_rows(rows: int) -> None:
    check(rows, ROWS, "rows", "Analyse a sample of the rows.")


def check_in_memory(cells: int, why: str) -> None:
    check(cells, CELLS_IN_MEMORY, f"cells in a table that must be held whole {why}", "Keep fewer rows or columns.")


def check_compression(unpacked: int, packed: int) -> None:
    if _out_of_proportion(unpacked, packed):
        raise ReportgenError(
            f"The file unpacks to more than {COMPRESSION_RATIO} times its size, which is the limit. "
            "If you trust it, unpack it yourself or save it as plain CSV."
        )


def check_repeated_text(text_bytes: int, file_size: int) -> None:
    if _out_of_proportion(text_bytes, file_size):
        raise ReportgenError(
            f"Too large: the file repeats long texts, which come to more than {COMPRESSION_RATIO} times its size. "
            "Save the table without its columns of long text."
        )


def check_scattered(records: int, keys: int, values: int) -> None:
    if records * keys > max(SCATTERED_FREE_CELLS, CELLS_PER_VALUE * values):
        raise ReportgenError(
            f"Too large: the {records:,} records have {keys:,} different keys, and each key would be a column, nearly "
            "all of it empty. Give every record the same keys."
        )
    check_shape(records, keys)
    check_in_memory(records * keys, "to be read")


def _out_of_proportion(unpacked: int, packed: int) -> bool:
    return unpacked > COMPRESSION_FREE_BYTES and unpacked > COMPRESSION_RATIO * packed
