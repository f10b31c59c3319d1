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


def shops(rows=120):
    """Three unlike patterns in columns of unlike units, with a group, a column to leave unfitted and two odd rows."""
    rng = np.random.default_rng(4)
    district = np.repeat(["Harbour", "Centre", "Suburb"], [rows // 4, rows // 3, rows - rows // 4 - rows // 3])
    upmarket = pd.Series(district).map({"Harbour": 0.2, "Centre": 1.3, "Suburb": -1.1}).to_numpy()
    latent = rng.normal(size=(rows, 3)) * [0.5, 1, 1]
    latent[:, 0] += upmarket
    latent[7] = 0.5, 6.5, 0
    links = {
        "price": (0.95, 0.1, 0),
        "rent": (0.9, 0, 0.1),
        "decor": (0.8, -0.1, 0),
        "discount": (-0.85, 0, 0.1),
        "parking": (-0.7, 0.2, 0),
        "staff": (0, 0.92, 0),
        "floor": (0.1, 0.85, 0.1),
        "stock": (-0.1, 0.75, 0),
        "age": (0, 0, 0.9),
        "online": (0.1, 0, -0.8),
    }
    loadings = np.array(list(links.values())).T
    values = latent @ loadings + rng.normal(size=(rows, len(links))) * np.sqrt(1 - (loadings**2).sum(axis=0))
    values[30, [0, 1]] += -3, 3
    labels = pd.Index([f"Shop {number}" for number in range(101, 101 + rows)], name="shop")
    table = pd.DataFrame(values * [4, 9, 2, 3, 6, 5, 8, 4, 7, 3] + np.arange(10) * 11 + 50, labels, list(links))
    return table.assign(
        complaints=20 - 3 * latent[:, 0] + latent[:, 1] + rng.normal(size=rows), district=district
    ).round(2)


def labelled(table):
    return table.set_axis(pd.Index([f"Case {number}" for number in range(101, 101 + len(table))], name="case"))


def with_correlations(matrix, rows, seed=0):
    """A normal table whose own correlations are exactly these."""
    drawn = np.random.default_rng(seed).normal(size=(rows, len(matrix)))
    uncorrelated = np.linalg.qr(drawn - drawn.mean(axis=0))[0] * np.sqrt(rows - 1)
    return labelled(pd.DataFrame(uncorrelated @ np.linalg.cholesky(matrix).T).add_prefix("x"))


def many_levels():
    """Eighteen levels, with a real "Other" and gaps. The two smallest lie at the ends of the first component."""
    sectors = [*[f"Level {letter}" for letter in "ABCDEFGHIJKLMNO"] * 10, *["Other"] * 30, *[None] * 8]
    table = factors(len(sectors) + 16, (5, 3))
    table.iloc[-16:, :5] += np.repeat([4, -4], 8)[:, None]
    sectors += ["Rare high"] * 8 + ["Rare low"] * 8
    table = table.assign(sector=sectors, name=[f"shop {row:03}" for row in range(len(table))])
    return table.sample(frac=1, random_state=0).reset_index(drop=True)


def even_mix(rows):
    """Two groups of one size that differ in nothing."""
    return factors(rows).assign(half=np.random.default_rng(1).permutation(["first", "second"] * (rows // 2)))


def share_of_first_colour(pixels):
    """Among the strongly coloured pixels in the middle of a map of two groups, those more blue than orange."""
    height, width, _ = pixels.shape
    middle = pixels[int(0.4 * height) : int(0.6 * height), int(0.44 * width) : int(0.6 * width)].astype(int)
    lean = middle[..., 2] - middle[..., 0]
    # Orange is farther from grey than blue is.
    return np.sum(lean > 50) / np.sum((lean > 50) | (lean < -70))
