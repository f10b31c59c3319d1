"""How often the columns of real tables get their right roles, and how often a wrong one goes without a doubt.

python benchmarks/roles.py CORPUS [--part set-aside] [--errors]
"""

import argparse
import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from corpus import PARTS, Labelled, labelled_tables

from reportgen import ReportgenError, analyze


def misread(table: Labelled, fitted: Collection[str]) -> set[str]:
    return {column for column, label in table.labels.items() if (column in fitted) != (label == "must_fit")}


def verdict(table: Labelled, fitted: Collection[str], doubted: Collection[str]) -> tuple[str, list[str]]:
    """What became of a table, and the columns that it is owed to."""
    wrong = misread(table, fitted)
    if silent := wrong.difference(doubted):
        return "silent", sorted(silent)
    if wrong:
        return "doubted", sorted(wrong)
    needless = sorted(table.labels.keys() & set(doubted))
    return "needless" if needless else "right", needless


def print_tally(verdicts: Sequence[str]) -> None:
    counts = Counter(verdicts)
    print(f"| Of {len(verdicts)} tables | Tables | Share |\n|---|---|---|")
    for title, count in {
        "Right": counts["right"] + counts["needless"],
        "Silently wrong": counts["silent"],
        "Right, with a needless doubt": counts["needless"],
        "Wrong, with a doubt": counts["doubted"],
        "Stopped with a question": counts["stopped"],
    }.items():
        print(f"| {title} | {count} | {count / len(verdicts):.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--part", choices=PARTS, default="all")
    parser.add_argument("--errors", action="store_true", help="List the tables that are not simply right.")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    verdicts, doubts, only_copies = [], [], 0
    for table in labelled_tables(arguments.corpus, arguments.part):
        try:
            analysis = analyze(table.path)
        except ReportgenError as error:
            outcome, details = "stopped", [str(error)]
        else:
            doubts.append([doubt.matters for doubt in analysis.doubts])
            doubted = {column for doubt in analysis.doubts for column in doubt.columns}
            outcome, details = verdict(table, analysis.variables, doubted)
            copies = {column for doubt in analysis.doubts if doubt.reason == "copy" for column in doubt.columns}
            only_copies += outcome == "doubted" and copies.issuperset(details)
        verdicts.append(outcome)
        if arguments.errors and outcome != "right":
            print(f"{outcome:9}{table.name}: {', '.join(details)}")
    print_tally(verdicts)
    print(f"\nWrong only because a column that repeats another was fitted once: {only_copies}.")
    print(f"Doubts on any column, listed or not: {sum(map(len, doubts))}, in {sum(map(bool, doubts))} tables.")
    print(f"Tables with a doubt that would change the findings: {sum(map(any, doubts))}.")


if __name__ == "__main__":
    main()
