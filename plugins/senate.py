"""Roll-call votes in the US Senate."""

import csv
import re
import textwrap
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from reportgen import Dataset, download, hookimpl

DATA = Path(__file__).parent.parent / "data"
URL_114 = (
    "https://raw.githubusercontent.com/awunderground/data-science-for-public-policy2/"
    "87dbc9e27d724c5785c8e778bf7b922baf195fb7/data/votes.csv"
)
SHA256_114 = "946c4663b2c666ec19f02a72526f2b5f338049672063f144ca0dec18a3a79062"
CODING = "A yea counts as 1, a nay as −1 and no vote as 0, so a high value means support."
FRENCH_CODING = "Un oui vaut 1, un non −1 et une absence de vote 0, si bien qu’une valeur élevée marque un soutien."
SPANISH_CODING = "Un sí cuenta como 1, un no como −1 y no votar como 0, de modo que un valor alto indica apoyo."
# What a yea is for, by the first of these that the question has: in French and in Spanish.
MOTIONS = {
    "Table S.Amdt.": ("Rejet de l’amendement", "Rechazo de la enmienda"),
    "Table": ("Motion de rejet", "Moción de rechazo"),
    "Cloture Motion S.Amdt.": ("Clôture sur l’amendement", "Cierre del debate de la enmienda"),
    "Cloture": ("Clôture du débat", "Cierre del debate"),
    "Germane": ("Recevabilité de l’amendement", "Pertinencia de la enmienda"),
    "Motion S.Amdt.": ("Motion sur l’amendement", "Moción sobre la enmienda"),
    "Amendment": ("Amendement", "Enmienda"),
    "Passage": ("Adoption", "Aprobación"),
    "Nomination": ("Nomination", "Nombramiento"),
    "Conference": ("Texte de compromis", "Texto de conciliación"),
    "Ratification": ("Ratification", "Ratificación"),
    "Resolution": ("Résolution", "Resolución"),
    "Objection": ("Objection", "Objeción"),
    "Motion": ("Motion", "Moción"),
}
VOTES_114 = range(1, 494)


@cache
def roll_calls() -> list[dict[str, str]]:
    with (DATA / "senate-109-votes.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def subject(call: dict[str, str]) -> str:
    """What was voted on. A yea to table an amendment opposes it, so the kind of motion has to be said."""
    title, _, purpose = call["description"].partition("; ")
    purpose = re.sub(r"^(An? (original )?(bill|(joint |concurrent )?resolution) )?[Tt]o ", "", purpose or title)
    motions = {"Table": "Block: ", "Cloture": "End debate: ", "Recommit": "Send back: "}
    motion = next((words for key, words in motions.items() if key in call["question"]), "")
    text = motion + purpose[:1].upper() + purpose[1:].rstrip(".")
    if len(text) < 36 and call["bill"] != "n/a":
        text += f", {call['bill']}"
    return f"{textwrap.shorten(text, 64, placeholder='…') if len(text) > 64 else text} ({call['vote']})"


def motions(language: int) -> dict[str, str]:
    """Names for sentences that are not English: the kind of each vote, and the number of its amendment or bill."""
    names = {}
    for call in roll_calls():
        kind = next(words[language] for key, words in MOTIONS.items() if key in call["question"])
        number = call["question"].partition("S.Amdt. ")[2] or call["bill"].replace("n/a", "")
        names[call["vote"]] = f"{kind} {number}".strip() + f" ({call['vote']})"
    return names


def quoted_subjects(pattern: str) -> dict[str, str]:
    return {call["vote"]: pattern.format(call["date"], call["description"]) for call in roll_calls()}


FRENCH = {
    "title": "Les votes du 109e Sénat américain",
    "introduction": f"Les 645 votes par appel nominal du Sénat des États-Unis en 2005 et 2006. {FRENCH_CODING} Un "
    "sénateur a aussi 0 hors de son mandat, ce qui concerne les deux titulaires d’un même siège du New Jersey.",
    "source": "Le relevé public des votes, compilé par Lewis et Poole (Voteview), d’après s109 du paquet R pscl.",
    "variables": ("vote", "votes", "m"),
    "verbs": ("soutiennent", "rejettent"),
    "level_names": {"D": "Démocrates", "R": "Républicains", "I": "Indépendants"},
    "display_names": lambda: {"name": "nom", "party": "parti", **motions(0)},
    "descriptions": partial(quoted_subjects, "{}. Objet, en anglais\u00a0: {}"),
}
SPANISH = {
    "title": "Cómo votó el 109.º Senado de EE.\u00a0UU.",
    "introduction": f"Las 645 votaciones nominales del Senado de Estados Unidos en 2005 y 2006. {SPANISH_CODING} Un "
    "senador también tiene 0 fuera de su mandato, lo que afecta a los dos titulares de un escaño de Nueva Jersey.",
    "source": "El registro público de votaciones, recopilado por Lewis y Poole (Voteview), según s109 del paquete pscl "
    "de R.",
    "variables": ("votación", "votaciones", "f"),
    "verbs": ("apoyan", "rechazan"),
    "level_names": {"D": "Demócratas", "R": "Republicanos", "I": "Independientes"},
    "display_names": lambda: {"name": "nombre", "party": "partido", **motions(1)},
    "descriptions": partial(quoted_subjects, "{}. Asunto, en inglés: {}"),
}
FRENCH_114 = {
    **FRENCH,
    "title": "Les votes du 114e Sénat américain",
    "introduction": f"Les votes par appel nominal du Sénat des États-Unis en 2015 et 2016. {FRENCH_CODING}\n\n"
    "Certains tutoriels annoncent 45\u00a0% pour la première composante de ce tableau. Ils ne retranchent pas la "
    "moyenne de chaque vote, si bien que leur deuxième composante n’est guère que le profil de vote moyen, et qu’elle "
    "gonfle le total sur lequel les parts sont calculées. Une analyse sans centrage redonne ces 45\u00a0%.",
    "source": "Compilé par Bradley Robinson et publié avec «\u00a0Data Science for Public Policy II\u00a0».",
    "display_names": {"name": "nom", "party": "parti"},
    "descriptions": {},
}
SPANISH_114 = {
    **SPANISH,
    "title": "Cómo votó el 114.º Senado de EE.\u00a0UU.",
    "introduction": f"Las votaciones nominales del Senado de Estados Unidos en 2015 y 2016. {SPANISH_CODING}\n\n"
    "Algunos tutoriales dan un 45\u00a0% al primer componente de esta tabla. No restan la media de cada votación, así "
    "que su segundo componente es poco más que el historial medio de voto, e infla el total sobre el que se calculan "
    "las proporciones. Un análisis que deja las votaciones sin centrar da ese 45\u00a0%.",
    "source": "Recopilado por Bradley Robinson y publicado con «Data Science for Public Policy II».",
    "display_names": {"name": "nombre", "party": "partido", **{f"v{each}": f"Votación {each}" for each in VOTES_114}},
    "descriptions": {},
}


@hookimpl
def reportgen_datasets() -> list[Dataset]:
    senate = Dataset(
        "senate",
        DATA / "senate-109.csv",
        title="How the 109th Senate voted",
        introduction=f"The 645 roll calls of the US Senate in 2005 and 2006. {CODING} A senator also has 0 while not "
        "in office, which affects New Jersey's two holders of one seat.",
        source="The public roll-call record, compiled by Lewis and Poole (Voteview), as s109 in the R package pscl.",
        label="name",
        group="party",
        options={"scale": "none"},
        display_names=lambda: {call["vote"]: subject(call) for call in roll_calls()},
        descriptions=lambda: {call["vote"]: f"{call['date']}. {call['question']}" for call in roll_calls()},
        level_names={"D": "Democrats", "R": "Republicans", "I": "Independents"},
        colors={"D": "#0b6aa8", "R": "#cc3311", "I": "#009e73"},
        rows=("senator", "senators"),
        variables=("vote", "votes"),
        verbs=("support", "oppose"),
        translations={"fr": FRENCH, "es": SPANISH},
    )
    later = replace(
        senate,
        name="senate-114",
        table=partial(download, URL_114, SHA256_114),
        title="How the 114th Senate voted",
        introduction=f"Roll calls of the US Senate in 2015 and 2016. {CODING}\n\n"
        "Some tutorials report 45% for the first component of this table. They do not subtract each vote's average, "
        "so their second component is little more than the average voting record, and it swells the total that the "
        "shares are taken of. An analysis that leaves the votes uncentred gives the 45%.",
        source="Compiled by Bradley Robinson; published with Data Science for Public Policy II.",
        highlight=["Bernie Sanders", "Ted Cruz", "Joe Manchin", "Susan Collins"],
        display_names={f"v{number}": f"Vote {number}" for number in VOTES_114},
        descriptions={},
        translations={"fr": FRENCH_114, "es": SPANISH_114},
    )
    return [senate, later]
