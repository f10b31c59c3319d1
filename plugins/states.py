"""The US states, in 1977 and in 2015."""

from functools import partial
from pathlib import Path

from reportgen import Dataset, download, hookimpl

DATA = Path(__file__).parent.parent / "data"
URL_2015 = (
    "https://raw.githubusercontent.com/UrbanInstitute/urbnmapr/"
    "ef9f4488d6bc916a07746aafe5755e9fb9da19eb/data/statedata.rda"
)
SHA256_2015 = "d8e3f88446c0729ba4267d753f36d5b40fdf00cb30842b5bb65015f3f42879d7"


@hookimpl
def reportgen_datasets() -> list[Dataset]:
    return [
        Dataset(
            "states",
            DATA / "states-1977.csv",
            title="The US states in 1977",
            introduction="Eight measures of people, schooling, health and climate in the 50 states.",
            source="US Bureau of the Census, Statistical Abstract of the United States 1977, as R's state.x77.",
            label="state",
            group="region",
            # A section with a note is always shown, and this table is the one to learn from.
            options={"note": {"lesson": "This table is small enough to watch the method at work."}},
            rows=("state", "states"),
            display_names={"Life Exp": "Life expectancy", "HS Grad": "High-school graduates", "Frost": "Frost days"},
            descriptions={
                "Population": "Thousands of people, 1975",
                "Income": "Dollars per head, 1974",
                "Illiteracy": "Percent of the population, 1970",
                "Life Exp": "Years, 1969–71",
                "Murder": "Per 100,000 people, 1976",
                "HS Grad": "Percent, 1970",
                "Frost": "Days a year below freezing in the capital or a large city, 1931–60",
                "Area": "Square miles of land",
            },
        ),
        Dataset(
            "states-2015",
            partial(download, URL_2015, SHA256_2015),
            title="Households in the US states, 2015",
            introduction="The number of households, home ownership and income in the 50 states and the District of "
            "Columbia.",
            source="Urban Institute, the urbnmapr package (GPL-3).",
            label="state_name",
            highlight=["California", "Louisiana", "Maryland"],
            options={"column": ["hhpop", "horate", "medhhincome"]},
            rows=("state", "states"),
            display_names={"hhpop": "Households", "horate": "Home ownership", "medhhincome": "Median income"},
            descriptions={
                "hhpop": "hhpop: the number of households",
                "horate": "horate: the share of households that own their home",
                "medhhincome": "medhhincome: median household income, in dollars",
            },
        ),
    ]
