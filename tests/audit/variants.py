"""Changes to a table, or to a sign, that should change no firm finding."""

import re

import pandas as pd

VARIANTS = ("turned", "columns", "case", "sorted", "shuffled")
_ABOUT_ROW_ORDER = ("sorted", "shuffled")


def applies(variant, plain):
    if variant in _ABOUT_ROW_ORDER:
        return bool(re.search(r"take the [\w ]+ to be independent", plain.html)) and "series in time" not in plain.html
    return plain.kept > 0 or variant != "turned"


def varied(variant, cells, plain, rng):
    """The table's cells and the further options."""
    if variant == "turned":
        return cells, _turning(cells, plain)
    if variant == "columns":
        # The first column stays, since its place is a fair sign that it names the rows.
        rest = range(1, cells.shape[1])
        return cells.iloc[:, [0, *rng.sample(rest, len(rest))]], {}
    if variant == "case":
        # The headings of a table with metadata are labels, which are joined as they are spelled.
        lower = any(name != name.lower() for name in cells)
        changed = cells.rename(columns=str.lower if lower else str.upper)
        return cells if "metadata" in plain.options or changed.columns.has_duplicates else changed, {}
    if variant == "sorted":
        key = cells[
            rng.choice([name for name in [*plain.variables, *plain.groups] if name in cells] or [cells.columns[0]])
        ]
        numbers = pd.to_numeric(key, errors="coerce")
        return cells.loc[(numbers if numbers.notna().any() else key).sort_values(kind="stable").index], {}
    return cells.sample(frac=1, random_state=rng.randrange(2**32)), {}


def _turning(cells, plain):
    """Name the variable that falls most with a kept component, among those to which it is most tied."""
    if plain.correlation_matrix is None or len(cells) != len(plain.scores):
        return {"positive": plain.variables[-1]}
    numbers = cells.loc[:, ~cells.columns.duplicated()].filter(plain.variables).apply(pd.to_numeric, errors="coerce")
    numbers = numbers.loc[:, numbers.std() > 0]
    kept = plain.scores.filter(like="RC" if "RC1" in plain.scores else "PC").iloc[:, : plain.kept]
    ties = pd.DataFrame({name: numbers.corrwith(kept[name].reset_index(drop=True)) for name in kept}).dropna()
    own = ties.where(ties.abs().eq(ties.abs().max(axis=1), axis=0)).min(axis=1)
    return {"positive": own.idxmin() if len(own) else plain.variables[-1]}
