"""Score the default analysis on tables as they really come, beside plain parallel analysis.

Usage: uv run python benchmarks/realistic.py [TABLES PER SCENARIO] [FIRST SEED] [--further]

With --further, the scenarios of further_cases.py are scored instead.
"""

import warnings
from argparse import ArgumentParser

import count_cases
import numpy as np
import pandas as pd
from further_cases import FURTHER
from realistic_cases import CASES, ONE, THREE, loadings

import reportgen

# The scenarios behind each of the measures that do not apply to all.
CLEAN_SHAPES = ("lognormal", "counts", "binary")
SERIAL = {"three_ar1_08": THREE, "one_ar1_09": ONE}
REPEATED = {"three_repeated": THREE, "one_repeated": ONE}
ONE_CLOUD = ("one_lognormal", "three_lognormal", "three_counts")
GAPPY = "three_mcar30"
# Planted rows make a component if they hold this much of its variance.
MADE_OF = 0.25
RULES = ("reportgen", "parallel analysis")


def analysed(frame, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return reportgen.analyze(frame, **frame.attrs.get("options", {}), **options)


def parallel_analysis(values, draws=40):
    """Horn's rule at 95%, on shuffled columns with means in the gaps."""
    standard = np.nan_to_num(values - np.nanmean(values, axis=0))
    standard = standard[:, standard.any(axis=0)]
    standard /= np.linalg.norm(standard, axis=0)
    tables = np.random.default_rng(0).permuted(np.tile(standard.T, (draws, 1, 1)), axis=2)
    limits = np.percentile(np.linalg.eigvalsh(tables @ tables.swapaxes(1, 2)), 95, axis=0)
    return int(np.cumprod((np.linalg.eigvalsh(standard.T @ standard) > limits)[::-1]).sum())


def true_shares(blocks):
    correlation = loadings(blocks) @ loadings(blocks).T
    np.fill_diagonal(correlation, 1)
    return np.linalg.eigvalsh(correlation)[::-1][: len(blocks)] / len(correlation)


def measures(name, frame, truth):
    """What one table's analysis got right. A measure that does not apply to the scenario is left out."""
    analysis = analysed(frame)
    report = analysis.findings
    found = {
        "right": analysis.recommended == truth,
        "parallel": parallel_analysis(frame.filter(regex=r"^m\d").to_numpy(float)) == truth,
        "surplus firm": analysis.kept > truth and any(each.grade == "firm" for each in report.verdicts[truth:]),
    }
    if idle := [each for each in report.result.categories() if each.key in ("site", "arm", "era")]:
        found["false effect"] = any(each.real.any() for each in idle)
    if planted := frame.attrs.get("planted"):
        found["planted found"] = np.mean([f"Row {row}" in analysis.outliers for row in planted])
        squares = analysis.scores.to_numpy() ** 2
        made = squares[planted].sum(axis=0) > MADE_OF * squares.sum(axis=0)
        found["planted firm"] = any(each.grade == "firm" and made[each.index] for each in report.verdicts)
    else:
        found["flag"] = bool(analysis.outliers)
    if blocks := (SERIAL | REPEATED).get(name):
        pairs = zip(report.verdicts, true_shares(blocks), strict=False)
        covered = [each.interval[0] <= share <= each.interval[1] for each, share in pairs]
        found["covered"] = np.mean(covered) if covered else np.nan
    if name == GAPPY:
        found["share"] = analysis.cumulative[2]
    if name in ONE_CLOUD:
        clustering = analysed(frame, clusters="auto").findings.clustering
        found["clusters"] = clustering is not None and clustering.separate
    return found


def by_scenario(cases, seeds):
    """Percentages, with a row for each scenario."""
    rows = {
        name: pd.DataFrame([measures(name, *make(seed)) for seed in seeds], dtype=float).mean()
        for name, make in cases.items()
    }
    return 100 * pd.DataFrame(rows).T


def summary(scores, seeds):
    tables = list(count_cases.cases(len(seeds), seeds[0]))
    ours = 100 * np.mean([reportgen.analyze(table).recommended == truth for _, truth, table in tables])
    theirs = 100 * np.mean([parallel_analysis(table) == truth for _, truth, table in tables])
    clean = scores.filter(regex="|".join(CLEAN_SHAPES), axis=0)
    rows = {
        "Count exactly right, mean of the scenarios": (scores["right"].mean(), scores["parallel"].mean()),
        "Count exactly right, worst scenario": (scores["right"].min(), scores["parallel"].min()),
        "Count exactly right, count_cases": (ours, theirs),
        "A surplus component graded firm, worst scenario": (scores["surplus firm"].max(),),
        "A category with no effect called real, worst scenario": (scores["false effect"].max(),),
        "Clean lognormal, count or binary tables with a flag, worst scenario": (clean["flag"].max(),),
        "Planted rows found": (scores["planted found"].mean(),),
        "A component made of planted rows graded firm": (scores["planted firm"].mean(),),
        "Coverage of a 95% interval, serial rows": (scores["covered"][list(SERIAL)].mean(),),
        "Coverage of a 95% interval, repeated rows": (scores["covered"][list(REPEATED)].mean(),),
        f"Share of three components with 30% gaps (truly {true_shares(THREE).sum():.1%})": (scores["share"][GAPPY],),
        "One skewed cloud called clusters, worst scenario": (scores["clusters"].max(),),
    }
    return pd.DataFrame({name: dict(zip(RULES, row, strict=False)) for name, row in rows.items()}).T


if __name__ == "__main__":
    parser = ArgumentParser()
    parser.add_argument("tables", type=int, nargs="?", default=40)
    parser.add_argument("seed", type=int, nargs="?", default=0)
    parser.add_argument("--further", action="store_true")
    asked = parser.parse_args()
    chosen = range(asked.seed, asked.seed + asked.tables)
    table = by_scenario(FURTHER if asked.further else CASES, chosen)
    print(f"Percent of {asked.tables} tables for each of {len(table)} scenarios\n")
    print(table.to_string(na_rep="", float_format="{:.0f}".format), end="\n\n")
    overall = table.agg(["mean", "min", "max"]) if asked.further else summary(table, chosen)
    print(overall.to_string(na_rep="", float_format="{:.1f}".format))
