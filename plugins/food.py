"""What sixteen European countries eat."""

from pathlib import Path

from reportgen import Dataset, hookimpl

TABLE = Path(__file__).parent.parent / "data" / "food-consumption.csv"
SOURCE = "A public teaching table of food consumption in Europe."
COUNTRIES, FOODS = ("country", "countries"), ("food", "foods")

# In French and in Spanish.
FOOD_NAMES = {
    "Real coffee": ("Café moulu", "Café molido"),
    "Instant coffee": ("Café soluble", "Café soluble"),
    "Tea": ("Thé", "Té"),
    "Sweetener": ("Édulcorant", "Edulcorante"),
    "Biscuits": ("Biscuits", "Galletas"),
    "Powder soup": ("Soupe en sachet", "Sopa de sobre"),
    "Tin soup": ("Soupe en conserve", "Sopa en lata"),
    "Potatoes": ("Pommes de terre", "Patatas"),
    "Frozen fish": ("Poisson surgelé", "Pescado congelado"),
    "Frozen veggies": ("Légumes surgelés", "Verduras congeladas"),
    "Apples": ("Pommes", "Manzanas"),
    "Oranges": ("Oranges", "Naranjas"),
    "Tinned fruit": ("Fruits en conserve", "Fruta en conserva"),
    "Jam": ("Confiture", "Mermelada"),
    "Garlic": ("Ail", "Ajo"),
    "Butter": ("Beurre", "Mantequilla"),
    "Margarine": ("Margarine", "Margarina"),
    "Olive oil": ("Huile d’olive", "Aceite de oliva"),
    "Yoghurt": ("Yaourt", "Yogur"),
    "Crisp bread": ("Pain suédois", "Pan crujiente"),
}
COUNTRY_NAMES = {
    "Germany": ("Allemagne", "Alemania"),
    "Italy": ("Italie", "Italia"),
    "France": ("France", "Francia"),
    "Holland": ("Pays-Bas", "Países Bajos"),
    "Belgium": ("Belgique", "Bélgica"),
    "Luxembourg": ("Luxembourg", "Luxemburgo"),
    "England": ("Angleterre", "Inglaterra"),
    "Portugal": ("Portugal", "Portugal"),
    "Austria": ("Autriche", "Austria"),
    "Switzerland": ("Suisse", "Suiza"),
    "Sweden": ("Suède", "Suecia"),
    "Denmark": ("Danemark", "Dinamarca"),
    "Norway": ("Norvège", "Noruega"),
    "Finland": ("Finlande", "Finlandia"),
    "Spain": ("Espagne", "España"),
    "Ireland": ("Irlande", "Irlanda"),
}
NAMES = {**FOOD_NAMES, **COUNTRY_NAMES, "Country": ("Pays", "País")}
FRENCH_NAMES, SPANISH_NAMES = ({name: pair[place] for name, pair in NAMES.items()} for place in range(2))
FRENCH = {
    "source": "Un tableau pédagogique public sur la consommation alimentaire en Europe.",
    "display_names": FRENCH_NAMES,
    "row_names": FRENCH_NAMES,
}
SPANISH = {
    "source": "Una tabla didáctica pública sobre el consumo de alimentos en Europa.",
    "display_names": SPANISH_NAMES,
    "row_names": SPANISH_NAMES,
}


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
            translations={
                "fr": {
                    **FRENCH,
                    "title": "Ce que mange l’Europe",
                    "introduction": "La consommation de 20 aliments dans 16 pays d’Europe, sur une échelle de 0 à 100.",
                    "verbs": ("consomment plus de", "consomment moins de"),
                },
                "es": {
                    **SPANISH,
                    "title": "Qué come Europa",
                    "introduction": "El consumo de 20 alimentos en 16 países europeos, en una escala de 0 a 100.",
                    "verbs": ("consumen más", "consumen menos"),
                },
            },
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
            translations={
                "fr": {
                    **FRENCH,
                    "title": "Les aliments qui vont ensemble",
                    "introduction": "Le tableau de l’alimentation européenne, transposé. Chaque aliment est décrit par "
                    "sa consommation dans 16 pays, si bien que des aliments proches sont appréciés aux mêmes endroits.",
                },
                "es": {
                    **SPANISH,
                    "title": "Qué alimentos van juntos",
                    "introduction": "La tabla de la alimentación europea, traspuesta. Cada alimento se describe por su "
                    "consumo en 16 países, de modo que los alimentos cercanos son populares en los mismos lugares.",
                },
            },
        ),
    ]
