"""What sixteen European countries eat."""

from pathlib import Path

from reportgen import Dataset, hookimpl

TABLE = Path(__file__).parent.parent / "data" / "food-consumption.csv"
SOURCE = "A public teaching table of food consumption in Europe."
COUNTRIES, FOODS = ("country", "countries"), ("food", "foods")


@hookimpl
def reportgen_datasets() -> list[Dataset]:
    return [
        Dataset(
            "food",
            TABLE,
            title="What Europe eats",
            introduction="How widely 20 foods are consumed in 16 European countries, each on a scale from 0 to 100.",
            source=SOURCE,
            label="Country",
            rows=COUNTRIES,
            variables=FOODS,
            verbs=("eat more", "eat less"),
        ),
        Dataset(
            "food-items",
            TABLE,
            title="Which foods go together",
            introduction="The European food table turned on its side: each food is described by how widely it is "
            "consumed in 16 countries, so foods that lie close together are popular in the same places.",
            source=SOURCE,
            options={"transpose": True},
            rows=FOODS,
            variables=COUNTRIES,
        ),
    ]
