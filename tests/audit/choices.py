"""The options under which a table is audited."""

import pandas as pd

# A table about another's rows is joined to it, and not audited by itself.
METADATA = {
    "airway_counts.csv.gz": "airway_metadata.csv",
    "bladder_expression.csv.gz": "bladder_samples.csv",
    "marioni.csv.gz": "marioni_meta.csv",
    "mouse_otu.csv.gz": "mouse_meta.csv",
}
# Each of these once gave a false report.
ONCE_WRONG = {
    "countries.csv": [{"clusters": 2, "positive": "child_mort"}, {"rank": True}],
    "churn.csv.gz": [{"group": "churn", "clusters": "auto"}],
    "pwt.csv.gz": [{"rank": True, "positive": "hc"}],
    "seatbelts.csv": [{"kind": "series"}],
    "fgl.csv": [{"kind": "composition"}],
    "banknote.csv": [{"clusters": 2}],
    "safi_assets.csv": [{"rank": True}],
    "fivethirtyeight.sandy_311.csv.gz": [{"rotate": "varimax", "components": 3}],
}
# These change what the components are or add statements, so they are drawn more often.
_FAVOURED = {"positive": 3, "clusters": 3, "rank": 3, "rotate": 3}


def needed(path):
    return {"metadata": path.with_name(METADATA[path.name])} if path.name in METADATA else {}


def pair_of_options(plain, cells, rng):
    """Two options that suit the table, given its `plain` delivery."""
    numbers = cells.loc[:, ~cells.columns.duplicated()].filter(plain.variables).apply(pd.to_numeric, errors="coerce")
    positive = [name for name in numbers if numbers[name].min() > 0]
    offered = {
        "positive": plain.variables,
        "clusters": [2, 3, 4, "auto"],
        "rank": [True],
        "rotate": ["varimax", "varimax", "promax", "oblimin", "none"],
        "whiten": [True],
        "scale": ["none", "range", "pareto"],
        "log": positive,
        "missing": ["drop", "drop", "zero"] if numbers.isna().any(axis=None) else [],
        "components": list(range(1, min(len(plain.variables), 5))),
        "center": [False],
        "weight": [name for name in positive if numbers[name].notna().all() and len(plain.variables) > 3],
        "group": [name for name in plain.groups if name in cells],
        "name": [("RC1" if "RC1" in plain.scores else "PC1", "Heft")] if plain.kept else [],
    }
    names = [name for name, values in offered.items() if values]
    chosen = {}
    while len(chosen) < 2:
        [name] = rng.choices(names, [_FAVOURED.get(name, 1) for name in names])
        chosen[name] = rng.choice(offered[name])
    return chosen
