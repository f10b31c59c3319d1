"""Generated tables of the kinds `survey` and `mixed`, for the docs and the tests.

uv run python benchmarks/survey_tables.py FOLDER     writes questionnaire.csv and households.csv
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

SCALES = ("calm", "social", "tidy")
ASSETS = {"radio": -0.6, "bicycle": -0.2, "phone": -0.9, "table": 0.0, "stove": 0.4, "television": 0.8, "fridge": 1.3}


def questionnaire(rows: int = 400, seed: int = 0) -> pd.DataFrame:
    """Three correlated scales of five items, answered from 1 to 5. Each scale's second item is reverse-keyed."""
    rng = np.random.default_rng(seed)
    traits = 0.5 * rng.normal(size=(rows, 1)) + 0.87 * rng.normal(size=(rows, len(SCALES)))
    table = {}
    for scale, trait in zip(SCALES, traits.T, strict=True):
        for item, loading in enumerate((0.8, -0.7, 0.7, 0.65, 0.6), start=1):
            answer = loading * trait + np.sqrt(1 - loading**2) * rng.normal(size=rows)
            table[f"{scale}{item}"] = 1 + np.digitize(answer, (-1.3, -0.5, 0.3, 1.1))
    age = np.round(42 + 5 * traits[:, 2] + 9 * rng.normal(size=rows)).astype(int)
    return pd.DataFrame({**table, "education": rng.integers(1, 6, rows), "age": age})


def households(rows: int = 300, seed: int = 0) -> pd.DataFrame:
    """What households own, their walls and their rooms all follow one wealth. Their animals follow their land."""
    rng = np.random.default_rng(seed)
    wealth, land = rng.normal(size=(2, rows))

    def follows(trait: np.ndarray) -> np.ndarray:
        return np.asarray(0.8 * trait + 0.6 * rng.normal(size=rows))

    table = {
        "household": [f"H{number:03}" for number in range(1, rows + 1)],
        "village": rng.choice(["Upper Ford", "Lower Ford", "Hillside"], rows),
        "rooms": np.clip(np.round(3 + 1.2 * follows(wealth)), 1, None).astype(int),
        "hectares": np.round(np.exp(0.4 * follows(land)), 2),
        "walls": np.array(["mud", "timber", "brick"])[np.digitize(follows(wealth), (-0.4, 0.6))],
    }
    table |= {name: np.where(follows(wealth) > price, "yes", "no") for name, price in ASSETS.items()}
    table |= {name: np.where(follows(land) > 0.2, "yes", "no") for name in ("goats", "cattle", "plough")}
    return pd.DataFrame(table)


if __name__ == "__main__":
    questionnaire().to_csv(Path(sys.argv[1]) / "questionnaire.csv", index=False)
    households().to_csv(Path(sys.argv[1]) / "households.csv", index=False)
