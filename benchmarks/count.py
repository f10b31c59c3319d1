"""Score the rules for the number of components on tables whose true number is known.

Usage: uv run python benchmarks/count.py [REPEATS] [SEED]
"""

import sys
from dataclasses import asdict

import pandas as pd
from count_cases import cases

import reportgen
from reportgen.pca.count.classroom_rules import classroom_rules


def verdicts(repeats=100, seed=1):
    for scenario, truth, table in cases(repeats, seed):
        analysis = reportgen.analyze(table)
        counts = {
            "reportgen": analysis.recommended,
            "parallel analysis": analysis._model.count.parallel,
            **asdict(classroom_rules(analysis.explained, len(analysis.variables), 0.9)),
        }
        yield {"scenario": scenario, **{rule.replace("_", " "): count == truth for rule, count in counts.items()}}


if __name__ == "__main__":
    right = 100 * pd.DataFrame(verdicts(*map(int, sys.argv[1:]))).groupby("scenario", sort=False).mean()
    print("Percent exactly right\n")
    print(pd.concat([right, right.agg(["mean", "min"])]).round(1).to_string())
