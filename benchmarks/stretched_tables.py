"""Tables with many scales, categories or parts. Each function writes its table into `folder`, and gives the path."""

import numpy as np
import pandas as pd
from measuring import made_table


def questionnaire(folder, rows, items, scales, gaps):
    """Answers from 1 to 5 on weak, correlated scales, with a quarter of the items reversed."""
    rng = np.random.default_rng(0)
    loadings = rng.normal(0, 0.06, (items, scales))
    loadings[range(items), np.arange(items) % scales] = rng.uniform(0.35, 0.75, items) * rng.choice(
        [1, 1, 1, -1], items
    )
    traits = rng.normal(size=(rows, scales)) @ np.linalg.cholesky(0.85 * np.eye(scales) + 0.15).T
    noise = rng.normal(size=(rows, items)) * np.sqrt(np.maximum(1 - (loadings**2).sum(axis=1), 0.2))
    answers = np.round(1.2 * (traits @ loadings.T + noise) + rng.normal(3, 0.4, items)).clip(1, 5)
    return _written(pd.DataFrame(answers).add_prefix("q"), gaps, folder / f"{rows}x{items}-{scales}-scales.csv", rng)


def categories(folder, rows, columns, gaps):
    rng = np.random.default_rng(0)
    hidden = rng.normal(size=(rows, 3)) @ rng.normal(size=(3, columns)) + 1.5 * rng.normal(size=(rows, columns))
    levels = "L" + pd.DataFrame((1.2 * hidden + 5).astype(int).clip(0, 9)).astype(str)
    return _written(levels.add_prefix("c"), gaps, folder / f"{rows}x{columns}-categories.csv", rng)


def in_parts(folder, rows, columns, parts):
    header, *lines = made_table(folder, rows, columns).read_text().splitlines(keepends=True)
    path = folder / f"{rows}x{columns}-in-{parts}-parts"
    path.mkdir(exist_ok=True)
    for number, own in enumerate(np.array_split(lines, parts)):
        (path / f"part-{number}.csv").write_text(header + "".join(own))
    return path


def _written(table, gaps, path, rng):
    path.parent.mkdir(parents=True, exist_ok=True)
    table.mask(rng.random(table.shape) < gaps).to_csv(path, index=False, float_format="%g")
    return path
