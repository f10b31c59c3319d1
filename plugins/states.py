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

# In French and in Spanish, where either differs.
STATES = {
    "California": ("Californie", "California"),
    "District of Columbia": ("District de Columbia", "Distrito de Columbia"),
    "Florida": ("Floride", "Florida"),
    "Georgia": ("Géorgie", "Georgia"),
    "Hawaii": ("Hawaï", "Hawái"),
    "Louisiana": ("Louisiane", "Luisiana"),
    "Michigan": ("Michigan", "Míchigan"),
    "Mississippi": ("Mississippi", "Misisipi"),
    "Missouri": ("Missouri", "Misuri"),
    "New Hampshire": ("New Hampshire", "Nuevo Hampshire"),
    "New Jersey": ("New Jersey", "Nueva Jersey"),
    "New Mexico": ("Nouveau-Mexique", "Nuevo México"),
    "New York": ("New York", "Nueva York"),
    "North Carolina": ("Caroline du Nord", "Carolina del Norte"),
    "North Dakota": ("Dakota du Nord", "Dakota del Norte"),
    "Oregon": ("Oregon", "Oregón"),
    "Pennsylvania": ("Pennsylvanie", "Pensilvania"),
    "South Carolina": ("Caroline du Sud", "Carolina del Sur"),
    "South Dakota": ("Dakota du Sud", "Dakota del Sur"),
    "Virginia": ("Virginie", "Virginia"),
    "West Virginia": ("Virginie-Occidentale", "Virginia Occidental"),
}
FRENCH_STATES, SPANISH_STATES = ({name: pair[place] for name, pair in STATES.items()} for place in range(2))
FRENCH_1977 = {
    "row_names": FRENCH_STATES,
    "title": "Les États américains en 1977",
    "introduction": "Huit mesures de la population, de l’instruction, de la santé et du climat dans les 50 États.",
    "source": "Bureau du recensement des États-Unis, annuaire statistique de 1977, d’après state.x77 de R.",
    "notes": {"lesson": "Ce tableau est assez petit pour que l’on y voie la méthode à l’œuvre."},
    "level_names": {"Northeast": "Nord-Est", "South": "Sud", "North Central": "Centre-Nord", "West": "Ouest"},
    "display_names": {
        "state": "État",
        "region": "région",
        "Income": "Revenu",
        "Illiteracy": "Analphabétisme",
        "Life Exp": "Espérance de vie",
        "Murder": "Homicides",
        "HS Grad": "Diplômés du secondaire",
        "Frost": "Jours de gel",
        "Area": "Superficie",
    },
    "descriptions": {
        "Population": "Milliers d’habitants, 1975",
        "Income": "Dollars par habitant, 1974",
        "Illiteracy": "Pourcentage de la population, 1970",
        "Life Exp": "Années, 1969–1971",
        "Murder": "Pour 100\u00a0000 habitants, 1976",
        "HS Grad": "Pourcentage, 1970",
        "Frost": "Jours de gel par an dans la capitale ou une grande ville, 1931–1960",
        "Area": "Milles carrés de terres",
    },
}
SPANISH_1977 = {
    "row_names": SPANISH_STATES,
    "title": "Los estados de EE.\u00a0UU. en 1977",
    "introduction": "Ocho medidas de población, educación, salud y clima en los 50 estados.",
    "source": "Oficina del Censo de Estados Unidos, anuario estadístico de 1977, según state.x77 de R.",
    "notes": {"lesson": "Esta tabla es lo bastante pequeña para ver el método en acción."},
    "level_names": {"Northeast": "Noreste", "South": "Sur", "North Central": "Centro-Norte", "West": "Oeste"},
    "display_names": {
        "state": "estado",
        "region": "región",
        "Population": "Población",
        "Income": "Renta",
        "Illiteracy": "Analfabetismo",
        "Life Exp": "Esperanza de vida",
        "Murder": "Homicidios",
        "HS Grad": "Titulados de secundaria",
        "Frost": "Días de helada",
        "Area": "Superficie",
    },
    "descriptions": {
        "Population": "Miles de habitantes, 1975",
        "Income": "Dólares por habitante, 1974",
        "Illiteracy": "Porcentaje de la población, 1970",
        "Life Exp": "Años, 1969–1971",
        "Murder": "Por 100.000 habitantes, 1976",
        "HS Grad": "Porcentaje, 1970",
        "Frost": "Días al año bajo cero en la capital o en una gran ciudad, 1931–1960",
        "Area": "Millas cuadradas de tierra",
    },
}
FRENCH_2015 = {
    "row_names": FRENCH_STATES,
    "title": "Les ménages des États américains en 2015",
    "introduction": "Le nombre de ménages, la part de propriétaires et le revenu dans les 50 États et le district de "
    "Columbia.",
    "source": "Urban Institute, paquet urbnmapr (GPL-3).",
    "display_names": {"hhpop": "Ménages", "horate": "Part de propriétaires", "medhhincome": "Revenu médian"},
    "descriptions": {
        "hhpop": "Nombre de ménages (hhpop)",
        "horate": "Part des ménages propriétaires de leur logement (horate)",
        "medhhincome": "Revenu médian des ménages, en dollars (medhhincome)",
    },
}
SPANISH_2015 = {
    "row_names": SPANISH_STATES,
    "title": "Los hogares de los estados de EE.\u00a0UU. en 2015",
    "introduction": "El número de hogares, la vivienda en propiedad y la renta en los 50 estados y el Distrito de "
    "Columbia.",
    "source": "Urban Institute, paquete urbnmapr (GPL-3).",
    "display_names": {"hhpop": "Hogares", "horate": "Vivienda en propiedad", "medhhincome": "Renta mediana"},
    "descriptions": {
        "hhpop": "Número de hogares (hhpop)",
        "horate": "Proporción de hogares con vivienda en propiedad (horate)",
        "medhhincome": "Renta mediana de los hogares, en dólares (medhhincome)",
    },
}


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
            translations={"fr": FRENCH_1977, "es": SPANISH_1977},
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
            translations={"fr": FRENCH_2015, "es": SPANISH_2015},
        ),
    ]
