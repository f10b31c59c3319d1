"""Write projected scores as CSV."""

from collections.abc import Iterable, Sequence
from typing import IO

import polars as pl

from reportgen.result.placement import Judged


def write_scores(chunks: Iterable[Judged], columns: Sequence[str], file: IO[bytes]) -> tuple[int, int]:
    """Returns the number of rows, and of those that are flagged."""
    rows = flagged = 0
    for (labels, row_numbers, scores), t2, q, far_out, off_pattern in chunks:
        if labels is None:
            first = pl.Series("row", row_numbers)
        else:
            # A spreadsheet would run a label that starts like a formula; the apostrophe keeps it text.
            first = labels.str.replace(r"^([=+\-@])", "'$1").alias("label")
        frame = pl.from_numpy(scores, schema=list(columns), orient="row").insert_column(0, first)
        frame = frame.with_columns(T2=t2, Q=q).fill_nan(None)
        flags = {"far_out": far_out, "off_pattern": off_pattern, "unusual": far_out | off_pattern}
        # A row that could not be judged is neither usual nor unusual.
        judged = pl.col("T2").is_not_null() | pl.col("Q").is_not_null()
        frame = frame.with_columns(pl.when(judged).then(pl.Series(each)).alias(name) for name, each in flags.items())
        file.write(frame.write_csv(include_header=not rows).encode())
        rows, flagged = rows + len(scores), flagged + int(flags["unusual"].sum())
    return rows, flagged
