import pandas as pd
from numpy.testing import assert_array_equal

from reportgen.options import Options
from reportgen.reading import frames
from reportgen.reading.cells.cell_types import classify_cells


def test_chunks_in_another_order_keep_both_columns_of_a_repeated_name():
    first = pd.DataFrame([[1, 2, 3, 4]], columns=["y", "x", "z", "x"])
    second = pd.DataFrame([[20, 30, 40, 10]], columns=["x", "z", "x", "y"])
    table = classify_cells(frames.read(iter([first, second]), Options()), Options())
    assert table.names == ["y", "x", "z", "x (2)"]
    assert_array_equal(table.head.numbers, [[1, 2, 3, 4], [10, 20, 30, 40]])
