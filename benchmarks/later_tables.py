"""How often --compare and `project` raise a false alarm, and how often they find what was planted.

python benchmarks/later_tables.py [compare|project] [TABLES PER SCENARIO] [PART OF THE SCENARIOS' NAMES]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import reportgen
from reportgen.cli.projecting import project_file
from reportgen.host.plugins import Host

SHAPES = {
    "normal": lambda values, rng: values,
    "lognormal": lambda values, rng: np.exp(0.7 * values),
    "t(5)": lambda values, rng: values / np.sqrt(rng.chisquare(5, (len(values), 1)) / 5),
    "ratings": lambda values, rng: np.clip(np.round(1.2 * values + 3.5), 1, 5),
    "gaps": lambda values, rng: np.where(rng.random(values.shape) < 0.1, np.nan, values),
}


def sample(rng, rows, columns=12, shape="normal", strengths=(0.85, 0.75, 0.65), first=None):
    """The columns follow three factors in turn. `first` gives the first column another strength."""
    factor = np.arange(columns) % len(strengths)
    loadings = np.array(strengths)[factor]
    loadings[0] = loadings[0] if first is None else first
    values = rng.normal(size=(rows, len(strengths)))[:, factor] * loadings
    values += rng.normal(size=values.shape) * np.sqrt(1 - loadings**2)
    return pd.DataFrame(SHAPES[shape](values, rng), columns=[f"x{index}" for index in range(columns)])


def pair(before=200, now=200, change=None, **design):
    return lambda rng: (sample(rng, before, **design), sample(rng, now, **design | (change or {})))


def overlapping(rng):
    table = sample(rng, 300).rename(index=lambda row: f"Shop {row}")
    return table[:200], table[100:]


def remeasured(rng, move=0.0):
    table = sample(rng, 200).rename(index=lambda row: f"Shop {row}")
    later = 0.95 * table + 0.31 * sample(rng, 200).to_numpy()
    later.iloc[0, ::3] += move
    return table, later


PAIRS = {
    "same: 200 and 200 rows": (pair(), {}),
    "same: 30 and 30": (pair(30, 30), {}),
    "same: 40 and 1,000": (pair(40, 1000), {}),
    "same: 1,000 and 40": (pair(1000, 40), {}),
    "same: tied components": (pair(strengths=(0.8, 0.8, 0.8)), {}),
    "same: 40 rows, 300 variables": (pair(40, 40, columns=300), {}),
    "same: a variable lost": (lambda rng: (sample(rng, 200), sample(rng, 200).iloc[:, 1:]), {}),
    "same: unscaled": (pair(), {"scale": "none"}),
    "same: range scaling": (pair(), {"scale": "range"}),
    **{f"same: {shape}": (pair(shape=shape), {}) for shape in list(SHAPES)[1:]},
    **{
        f"same: lognormal, {scale} scaling, {before} and {now}": (
            pair(before, now, shape="lognormal"),
            {"scale": scale},
        )
        for scale in ("standard", "none")
        for before, now in ((30, 30), (200, 200), (40, 3000), (3000, 40))
    },
    "same: lognormal, rotated": (pair(shape="lognormal"), {"rotate": "oblimin"}),
    "same: half the rows shared": (overlapping, {}),
    "same: rows measured again": (remeasured, {}),
    "planted: a loading falls from 0.85 to 0.4": (pair(change={"first": 0.4}), {}),
    "planted: a factor falls from 0.85 to 0.6": (pair(change={"strengths": (0.6, 0.75, 0.65)}), {}),
    "planted: that loading, lognormal": (pair(shape="lognormal", change={"first": 0.4}), {}),
    **{
        f"planted: that factor, {shape}, {before} and {now}": (
            pair(before, now, shape=shape, change={"strengths": (0.6, 0.75, 0.65)}),
            {},
        )
        for shape, before, now in (("lognormal", 200, 200), ("normal", 40, 3000), ("normal", 3000, 40))
    },
    "planted: one row moves 2 deviations": (lambda rng: remeasured(rng, 2.0), {}),
}


def compare(tables, part, folder):
    print(f"{'Percent of pairs':52}  any share weights average rows")
    for name, (draw, options) in PAIRS.items():
        if part not in name:
            continue
        found = []
        for seed in range(tables):
            before, now = draw(np.random.default_rng(seed))
            saved = reportgen.analyze(before, kind="plain", **options).save(folder / "earlier.json")
            result = reportgen.analyze(now, kind="plain", compare=saved, **options).findings.result.comparison()
            verdicts = np.any(
                [(each.share_changed, each.weights_changed, each.shifted) for each in result.pairs], axis=0
            )
            found.append([verdicts.any() or result.movers.count > 0, *verdicts, result.movers.count > 0])
        print(f"{name:52}" + "".join(f"{100 * rate:6.0f}" for rate in np.mean(found, axis=0)), flush=True)


def project(tables, part, folder):
    print(f"{'Percent of new rows flagged':32} clean  one value 6, and 50, deviations off")
    host = Host()
    for shape in SHAPES:
        for rows, columns in ((30, 12), (200, 12), (40, 300)):
            if part not in (name := f"{shape}, {rows} by {columns}"):
                continue
            found = []
            for seed in range(tables):
                rng = np.random.default_rng(seed)
                old, new = sample(rng, rows, columns, shape), sample(rng, 1200, columns, shape)
                new.iloc[1000:, 0] = new.x0[1000:].fillna(0) + np.repeat([6, 50], 100) * new.x0.std()
                new.to_csv(folder / "new.csv", index=False)
                saved = reportgen.analyze(old, kind="plain").save(folder / "earlier.json")
                project_file(saved, folder / "new.csv", folder / "scores.csv", host, {})
                flags = pd.read_csv(folder / "scores.csv").unusual
                found.append([flags[:1000].mean(), flags[1000:1100].mean(), flags[1100:].mean()])
            clean, near, far = 100 * np.mean(found, axis=0)
            print(f"{name:32}{clean:6.2f}{near:6.0f}{far:6.0f}", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        run = {"compare": compare, "project": project}[sys.argv[1]]
        run(int(sys.argv[2]) if sys.argv[2:] else 100, "".join(sys.argv[3:]), Path(scratch))
