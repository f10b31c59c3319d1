"""Generated series in time, for the tests, the docs and the timings.

python benchmarks/series_tables.py FOLDER
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

MATURITIES = {"3M": 0.25, "6M": 0.5, "1Y": 1, "2Y": 2, "3Y": 3, "5Y": 5, "7Y": 7, "10Y": 10, "20Y": 20, "30Y": 30}


def dated(values: np.ndarray, names: list[str] | None = None) -> pd.DataFrame:
    table = pd.DataFrame(values, columns=names or [f"gauge {letter}" for letter in "abcdefghij"[: values.shape[1]]])
    table.insert(0, "date", pd.bdate_range("2019-01-01", periods=len(table)).strftime("%Y-%m-%d"))
    return table


def steps(seed: int = 0, rows: int = 400) -> np.ndarray:
    """Five columns that share half of their variance."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, 1)) + rng.normal(size=(rows, 5))


def prices(seed: int = 0, rows: int = 400) -> pd.DataFrame:
    return dated(np.exp(np.cumsum(1.6 / rows + 0.02 * steps(seed, rows), axis=0)) * [10, 50, 200, 1000, 35])


def yields(seed: int = 0, rows: int = 600) -> pd.DataFrame:
    """Nelson and Siegel's three shapes, each moved by a random walk."""
    rng, decay = np.random.default_rng(seed), np.array(list(MATURITIES.values())) / 2.5
    slope = (1 - np.exp(-decay)) / decay
    shapes = np.array([np.ones(len(decay)), slope - slope.mean(), slope - np.exp(-decay) - 0.15])
    moves = rng.normal(size=(rows, 3)) * [0.05, 0.05, 0.08] @ shapes + rng.normal(size=(rows, len(decay))) * 0.001
    return dated(6 + np.cumsum(moves, axis=0), list(MATURITIES))


if __name__ == "__main__":
    for table in (prices, yields):
        table().to_csv(Path(sys.argv[1]) / f"{table.__name__}.csv", index=False)
