"""Roll-call votes in the US Senate."""

import csv
import re
import textwrap
from dataclasses import replace
from functools import partial
from pathlib import Path

from reportgen import Dataset, download, hookimpl

DATA = Path(__file__).parent.parent / "data"
URL_114 = (
    "https://raw.githubusercontent.com/awunderground/data-science-for-public-policy2/"
    "87dbc9e27d724c5785c8e778bf7b922baf195fb7/data/votes.csv"
)
SHA256_114 = "946c4663b2c666ec19f02a72526f2b5f338049672063f144ca0dec18a3a79062"
CODING = "A yea counts as 1, a nay as −1 and no vote as 0, so a high value means support."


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
        display_names={f"v{number}": f"Vote {number}" for number in range(1, 494)},
        descriptions={},
    )
    return [senate, later]
