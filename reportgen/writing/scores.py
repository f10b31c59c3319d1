"""Write projected scores as CSV."""

from collections.abc import Iterable, Sequence
from typing import IO

import polars as pl

from reportgen.result.rows import Scored


def write_scores(chunks: Iterable[Scored], columns: Sequence[str], file: IO[bytes]) -> int:
    rows = 0
    for labels, row_numbers, scores in chunks:
        if labels is None:
            first = pl.Series("row", row_numbers)
        else:
            # A spreadsheet would run a label that starts like a formula; the apostrophe keeps it text.
            first = labels.str.replace(r"^([=+\-@])", "'$1").alias("label")
        frame = pl.from_numpy(scores, schema=list(columns), orient="row").fill_nan(None).insert_column(0, first)
        file.write(frame.write_csv(include_header=not rows).encode())
        rows += len(scores)
    return rows
