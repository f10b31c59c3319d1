"""A marker is planted in every text cell, row name and sheet name, and must reach no anonymous output."""

import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pdfplumber
import pytest
from tables import factors

from reportgen import analyze

MARKER = "Qzx"
SHARING = Path(__file__).parent / "cases" / "sharing"
ROWS = 60


def marked(stem, values):
    return [f"{MARKER}{stem}{chr(97 + value // 26)}{chr(97 + value % 26)}" for value in values]


def wide(rng):
    table = factors(ROWS, (4, 3), seed=int(rng.integers(1000))).round(3) + 10
    table.loc[7, "x0"] = 40
    table = table.astype({"x1": object})
    table.loc[3, "x1"] = f"{MARKER} stray"
    answers = [f"{point} - {MARKER} agree" for point in rng.integers(1, 6, ROWS)]
    return table.assign(
        place=marked("place", range(ROWS)),
        sort=marked("sort", (table.x0 > 10).astype(int)),
        rare=marked("rare", [0] * 2 + [1] * 28 + [2] * 30),
        remark=[f"{MARKER} said something long about this very row{' again' * (row % 3)} {row}" for row in range(ROWS)],
        answer=answers,
        mass=rng.integers(1, 9, ROWS),
    )


def as_wide(rng):
    table = wide(rng)
    total = {"place": f"Total {MARKER}", **table.drop(columns="x1").select_dtypes("number").sum()}
    return pd.concat([table, pd.DataFrame([total])]), {"highlight": table.place[1], "exclude_row": table.place[2]}


def as_turned(rng):
    table = wide(rng).set_index("place").filter(regex="^x[^1]").T.rename_axis("measure").reset_index()
    return table, {"transpose": True, "exclude": table.columns[3]}


def as_long(rng):
    table = wide(rng).drop(columns=["x1", "answer", "mass", "remark"]).melt(["place", "sort", "rare"])
    return table, {"pivot": ("variable", "value"), "label": "place"}


def as_categories(rng):
    """What would be analysed as mixed data, whose levels become variables."""
    hidden = rng.normal(size=ROWS)
    columns = {
        f"item {letter}": marked(letter, np.digitize(hidden + rng.normal(size=ROWS), [-0.7, 0.7])) for letter in "abcde"
    }
    numbers = {name: hidden + rng.normal(size=ROWS) for name in ("height", "width")}
    return pd.DataFrame({"place": marked("place", range(ROWS)), **columns, **numbers}), {}


def as_series(rng):
    table = factors(ROWS, (4,), seed=int(rng.integers(1000))).cumsum()
    return table.assign(week=[f"{MARKER} {row + 1}" for row in range(ROWS)]), {"time": "week", "kind": "series"}


def as_counts(rng):
    means = rng.lognormal(4, 1.5, (600, 1)) * rng.lognormal(0, 0.5, (600, 2)).repeat(6, axis=1)
    table = pd.DataFrame(rng.poisson(means), columns=marked("sample", range(12)))
    return table.assign(gene=[f"ENSG{row:011}" for row in range(600)]).set_index("gene").reset_index(), {}


def as_spectra(rng):
    axis = np.arange(900, 1300, 4)
    peaks = np.exp(-(((axis - np.array([[1000], [1200]])) / 40) ** 2))
    table = pd.DataFrame(rng.uniform(size=(2, ROWS)).T @ peaks + rng.normal(0, 1e-3, (ROWS, len(axis))), columns=axis)
    table = table.set_axis(marked("sample", range(ROWS))).T
    return table.rename_axis("wavelength").reset_index(), {}


CHOICES = [
    {"clusters": 3},
    {"rotate": "varimax", "components": 2},
    {"missing": "drop"},
    {"na_value": f"{MARKER} stray"},
    {"whiten": True},
    {"rank": True},
    {"scale": "none"},
]


def text_of(path):
    if path.suffix == ".pdf":
        with pdfplumber.open(path) as pdf:
            return " ".join([*(page.extract_text() for page in pdf.pages), str(pdf.metadata)])
    if path.suffix in (".xlsx", ".docx"):
        with zipfile.ZipFile(path) as package:
            return " ".join(package.read(name).decode() for name in package.namelist() if name.endswith(".xml"))
    return re.sub(r"[A-Za-z0-9+/=]{60,}", "", path.read_text(encoding="utf-8"))


def leaks(analysis, folder, formats=("html", "json", "xlsx"), pattern=MARKER):
    texts = {kind: text_of(analysis.save(folder / f"out.{kind}")) for kind in formats}
    return [(kind, found) for kind, text in texts.items() for found in re.findall(f"(?i).{{0,60}}(?:{pattern})", text)]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("shape", [as_wide, as_turned, as_long, as_categories, as_series, as_counts, as_spectra])
def test_no_marker_gets_through(shape, seed, tmp_path):
    rng = np.random.default_rng(seed)
    table, options = shape(rng)
    for slot in rng.permutation(len(CHOICES))[: 4 * seed]:
        options |= CHOICES[slot]
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        table.to_excel(book, sheet_name=f"{MARKER} data", index=False)
        table[:9].to_excel(book, sheet_name=f"{MARKER} other", index=False)
    if seed:
        options["sheet"] = f"{MARKER} data"
    else:
        assert leaks(analyze(tmp_path / "t.xlsx", **options), tmp_path, ["html"])
    formats = ["html", "json", "xlsx", *(["pdf", "docx"] if shape is as_wide and seed else [])]
    assert leaks(analyze(tmp_path / "t.xlsx", anonymous=True, **options), tmp_path, formats) == []


@pytest.mark.slow
def test_no_marker_gets_through_from_metadata(tmp_path):
    table = wide(np.random.default_rng(5))
    table[["place", "sort", "remark"]][2:].to_csv(tmp_path / "about.csv", index=False)
    analysis = analyze(table.filter(regex="^(place|x)")[:-2], metadata=tmp_path / "about.csv", anonymous=True)
    assert leaks(analysis, tmp_path) == []


@pytest.mark.slow
def test_a_named_category_shows_its_large_levels_only(tmp_path):
    analysis = analyze(wide(np.random.default_rng(1)), group="rare", anonymous=True)
    shown = {text[-9:] for _, text in leaks(analysis, tmp_path, pattern=f"{MARKER}[a-z]{{6}}")}
    # The level of two rows is withheld, and with it the next smallest, from which its average would follow.
    assert shown <= {f"{MARKER}rareac"}


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("visits.csv", {}),
        ("firstlast.csv", {}),
        ("transposed.csv", {"transpose": True, "exclude": "Anna Lindqvist"}),
    ],
)
@pytest.mark.slow
def test_no_name_of_a_person_gets_through(file, options, tmp_path):
    table = pd.read_csv(SHARING / file)
    cells = table.columns[1:] if options else table.select_dtypes(exclude="number").to_numpy().ravel()
    names = {word for cell in cells for word in re.findall(r"[A-Z][a-z]{3,}", str(cell))}
    analysis = analyze(SHARING / file, anonymous=True, **options)
    assert names and leaks(analysis, tmp_path, pattern=rf"(?-i:\b(?:{'|'.join(names)})\b)") == []


def test_a_withheld_row_cannot_be_worked_out_from_the_other_levels(tmp_path):
    path = SHARING / "group_of_one.csv"
    sizes = pd.read_csv(path).dept.value_counts()
    analysis = analyze(path, group="dept", anonymous=True)
    shown = analysis.findings.result.categories()[0].levels
    assert sizes.min() == 1 and sizes.sum() - sum(level.size for level in shown) >= 5


def test_withheld_clusters_are_counted():
    table = factors(80, (4,))
    table.iloc[:2] += 30
    clustering = analyze(table, clusters=4, anonymous=True).findings.clustering
    assert clustering.count == 4 and len(clustering.clusters) == 2
