"""Texts become the codes of their levels."""

import polars as pl
import pytest

from reportgen.roles.levels import level_codes


@pytest.mark.parametrize("count", [0, 3, 256, 300])
def test_level_codes(count):
    spellings = {f"t{number}": number // 2 for number in range(count)}
    cells = [*spellings, None, "other", ""]
    assert level_codes(pl.Series(cells), spellings).tolist() == [spellings.get(cell, -1) for cell in cells]
