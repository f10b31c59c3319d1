"""How often a clean normal table has a row flagged as unusual.

Usage: uv run python benchmarks/alarms.py [REPEATS]
"""

import sys

import numpy as np

import reportgen

SHAPES = [(6, 3), (10, 4), (16, 20), (30, 8), (40, 500), (100, 12), (300, 100), (2_000, 10), (50_000, 6)]


def has_alarm(rows, columns, seed):
    """The tables have from none to two factors, of uneven strength."""
    rng = np.random.default_rng(seed)
    factors = seed % 3
    table = rng.normal(size=(rows, factors)) @ rng.normal(size=(factors, columns)) + rng.normal(size=(rows, columns))
    return bool(reportgen.analyze(table).outliers)


if __name__ == "__main__":
    repeats = int(sys.argv[1]) if sys.argv[1:] else 300
    for shape in SHAPES:
        rate = np.mean([has_alarm(*shape, seed) for seed in range(repeats)])
        print(f"{shape[0]:,} × {shape[1]}: {rate:.1%}", flush=True)
