"""Tables and small helpers that several test files use."""

import html
import re
from pathlib import Path

import numpy as np
import pandas as pd

import reportgen

ROOT = Path(__file__).parent.parent
STATES = ROOT / "data" / "states-1977.csv"
NASTY = ["</script><b>", "{{ x }}", "$5-$10", "_ctrl", "=1+1", "a & \"b\" 'c'", "<!--"]


def factors(rows=60, sizes=(4, 3), strength=0.85, seed=0):
    """Columns x0, x1… in blocks that each follow one independent factor."""
    rng = np.random.default_rng(seed)
    latent = np.repeat(rng.normal(size=(rows, len(sizes))), sizes, axis=1)
    values = strength * latent + np.sqrt(1 - strength**2) * rng.normal(size=latent.shape)
    return pd.DataFrame(values, columns=[f"x{index}" for index in range(sum(sizes))])


def noise(rows, columns, seed=0):
    return factors(rows, (columns,), strength=0, seed=seed)


def towns(rows=24):
    """A clean table as a user might have it: a label, a group, and four measurements on different scales."""
    values = factors(rows, (4,), seed=3).to_numpy()
    return pd.DataFrame(
        {
            "town": [f"Town {chr(65 + index % 26)}{index // 26 or ''}" for index in range(rows)],
            "coast": ["north", "south", "west"] * (rows // 3),
            "people": (values[:, 0] * 4000 + 20000).round().astype(int),
            "rent": (values[:, 1] * 300 + 1500).round(2),
            "rain": (values[:, 2] * 10 + 60).round(1),
            "growth": values[:, 3].round(2),
        }
    )


def nasty():
    """Text that could be mistaken for markup, code or formulas, as labels, variables and levels."""
    table = factors(len(NASTY) * 3, (len(NASTY),)).set_axis(NASTY, axis=1)
    table.iloc[: len(NASTY)] *= 2
    table.insert(0, "name", [*NASTY, *(f"r{index}" for index in range(len(NASTY) * 2))])
    return table.assign(kind=NASTY * 3)


def eigenvalues(frame):
    """The oracle: NumPy on the correlation matrix of the numeric columns."""
    return np.linalg.eigvalsh(frame.select_dtypes("number").corr())[::-1]


def same_signs(ours, theirs):
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    return ours * np.sign((ours * theirs).sum(axis=0))


def roles(analysis):
    return {name: (each.role, each.reason) for each in analysis.findings.account.columns for name in each.names}


def words(source, section=None, **options):
    """A report's visible text, or one section's."""
    analysis = source if isinstance(source, reportgen.Analysis) else reportgen.analyze(source, **options)
    page = re.sub(r"(?s)<(script|style|svg)\b.*?</\1>", "", analysis.to_html())
    if section:
        page = re.search(rf'(?s)<section id="{section}">.*?</section>', page)[0]
    page = re.sub(r"</?(bdi|strong|em|a|span|code)\b[^>]*>", "", page)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())
