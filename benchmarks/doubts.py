"""Answer every doubt on real tables both ways, and compare its `matters` with what a full analysis finds.

python benchmarks/doubts.py CORPUS [--every N] [--first N] [--errors]
"""

import argparse
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from corpus import labelled_tables

from reportgen import Analysis, ReportgenError, analyze
from reportgen.analysis.doubting.sketch import Outline


def outline_of(analysis: Analysis) -> Outline:
    """Of the components as they are reported, with the full count and any rotation."""
    components = analysis.findings.result.components
    scores = analysis.rotated_scores if components.rotated else analysis.scores
    # A label's first use is another row than its second.
    labels = scores.index.astype(str).to_series()
    rows = np.array([hash(each) for each in zip(labels, labels.groupby(level=0).cumcount(), strict=True)])
    shares, ties = np.asarray(components.shares), np.asarray(components.correlations)
    return Outline.of(components.kept, shares, scores.to_numpy(), rows, ties, list(analysis.variables))


def findings_differ(one: Analysis, other: Analysis) -> bool:
    if one.findings.settings.kind != other.findings.settings.kind:
        return True
    ours, theirs = outline_of(one), outline_of(other)
    if len(ours.rows) == len(theirs.rows):
        # The labels may have changed, while the rows have not.
        ours.rows[:] = theirs.rows
    return ours.differs(theirs, set(one.variables) ^ set(other.variables))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1, help="Take only every Nth table.")
    parser.add_argument("--first", type=int, default=0, help="Start at this table.")
    parser.add_argument("--errors", action="store_true", help="List every doubt, with what became of it.")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    tally: Counter[str] = Counter()
    for table in labelled_tables(arguments.corpus, "all")[arguments.first :: arguments.every]:
        try:
            analysis = analyze(table.path)
        except ReportgenError:
            continue
        tally["Tables"] += 1
        tally["Tables with a doubt"] += bool(analysis.doubts)
        tally["Tables with a doubt that matters"] += any(doubt.matters for doubt in analysis.doubts)
        for doubt in analysis.doubts:
            try:
                replies = [analyze(table.path, **reply) for reply in (doubt.answer, doubt.confirm)]
            except ReportgenError as error:
                outcome, detail = "Refused", str(error)
            else:
                stays = any(each.question == doubt.question for reply in replies for each in reply.doubts)
                tally["Still asked after a reply"] += stays
                changes = findings_differ(analysis, replies[1])
                tally["Changed by confirming"] += changes
                outcome = f"Said to matter: {doubt.matters}; does: {findings_differ(analysis, replies[0])}"
                detail = "still asked" if stays else "changed by confirming" if changes else ""
            tally[outcome] += 1
            if arguments.errors:
                print(f"{table.name}, {doubt.reason}, {doubt.option}: {outcome} {detail}")
    for title, count in sorted(tally.items()):
        print(f"{count:5} {title}")


if __name__ == "__main__":
    main()
