"""The input's rows in the order of the scores, and its values as they were fitted, but with their gaps."""

import math
import re

import numpy as np
import pandas as pd

from audit.delivery import cells_of
from audit.page import NAME, NAMES, names_in

_YES_NO = {"yes": 1.0, "true": 1.0, "y": 1.0, "no": 0.0, "false": 0.0, "n": 0.0}


def numbers_of(texts):
    codes, distinct = pd.factorize(texts)
    return pd.Series(np.array([_number(text) for text in distinct], float)[codes], texts.index)


def _number(text):
    try:
        return float(text) if math.isfinite(float(text)) else np.nan
    except ValueError:
        return _YES_NO.get(text.lower(), np.nan)


def oriented_cells(path, delivery):
    """With the rows that were analysed as rows, and headings spaced as a report spaces them."""
    cells = cells_of(path)
    if len(delivery.scores) < cells.shape[1] and delivery.scores.index.isin(cells.columns).all():
        cells = pd.DataFrame(np.vstack([cells.columns, cells]).T[1:], None, ["(label)", *cells.iloc[:, 0]], object)
    cells = cells.rename(columns=lambda name: " ".join(name.split()))
    return cells.loc[:, ~cells.columns.duplicated()]


def own_values(cells, variables):
    """None if some variable is neither a column nor a level of one."""
    plain = cells[[name for name in variables if name in cells]]
    if plain.shape[1] > len(plain):
        found = pd.DataFrame(pd.to_numeric(plain.to_numpy().ravel(), errors="coerce").reshape(plain.shape))
        found = found.set_axis(plain.columns, axis=1).astype(float)
        return found if found.shape[1] == len(variables) else None
    columns = {}
    for name in variables:
        category, _, level = name.partition("=")
        if name in cells:
            columns[name] = numbers_of(cells[name])
        elif category in cells:
            gaps = [""] if f"{category}=NA" in variables else ["", "NA"]
            columns[name] = (cells[category] == level).astype(float).where(~cells[category].isin(gaps))
        else:
            return None
    return pd.DataFrame(columns)


def positions_of(index, cells, usable):
    """Where each scored row is in the input, or None. Of rows with one label, the `usable` ones were scored."""
    if pd.api.types.is_integer_dtype(index):
        return index.to_numpy() - 1 if index.max() <= len(cells) else None
    for name in cells.columns[: max(len(cells), 50)]:
        labels = cells[name].str.split().str.join(" ")
        labels = labels.where(~labels.isin(["", "NA"]) | labels.isin(index), "Row " + (cells.index + 1).astype(str))
        if not index.isin(labels).all():
            continue
        for candidates in (labels, labels[usable]):
            candidates = candidates[candidates.isin(index)]
            if list(candidates) == list(index):
                return candidates.index.to_numpy()
            if candidates.is_unique and index.is_unique and len(candidates) == len(index):
                return pd.Series(candidates.index, candidates)[index].to_numpy()
    return None


def changes_of(values, cells, prose):
    """Since the row before, in the order and within the subjects that the report names."""
    said = re.search(rf"since the (?:previous ({NAMES})|row before)(?: of the same ({NAME}))?", prose)
    times, subjects = ([name for name in names_in(each) if name in cells] for each in said.groups())
    keys = pd.DataFrame({name: _as_time(cells[name]) for name in times}, cells.index)
    ordered = values.loc[keys.sort_values(times, kind="stable").index] if times else values
    # The report leaves out an empty row, as of a holiday, so it is not the one before any other.
    ordered = ordered.dropna(how="all")
    return (ordered.groupby(cells[subjects[0]]).diff() if subjects else ordered.diff()).reindex(values.index)


def _as_time(texts):
    numbers = pd.to_numeric(texts, errors="coerce")
    return numbers if numbers.notna().any() else pd.to_datetime(texts, errors="coerce", format="mixed")


def transformed(own, cells, prose, delivery, positions):
    """Each variable in its own units and as fitted. Of the forms that the report mentions, a variable is taken to have
    the one whose mean and spread are nearest to those delivered.
    """
    logs = np.log(own.where(own > 0))
    if "centred log-ratio" in prose:
        # What replaced any zeros is not known.
        ratios = logs.sub(logs.mean(axis=1, skipna=False), axis=0)
        return own, ratios * np.nan if (own == 0).any(axis=None) else ratios
    forms = [(own, own)]
    if "Logarithms were taken" in prose:
        forms += [(own, logs), (own, np.log1p(own.where(own >= 0)))]
    if re.search(r"since the (previous|row before)", prose):
        changes = [changes_of(each, cells, prose) for each in [*(fitted for _, fitted in forms), logs]]
        forms += [(each, each) for each in changes]
    if len(forms) == 1 or delivery.deviations is None:
        return forms[-1]
    misses = [
        (fitted.iloc[positions].mean() - delivery.means).abs()
        + (fitted.iloc[positions].std() - delivery.deviations).abs()
        for _, fitted in forms
    ]
    best = pd.concat(misses, axis=1).fillna(np.inf).idxmin(axis=1)
    return tuple(pd.DataFrame({name: forms[best[name]][side][name] for name in own}) for side in (0, 1))
