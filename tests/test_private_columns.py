"""Telephone, card and account numbers, and the names of private people, stay out of a report unless asked for."""

import numpy as np
import pandas as pd
import pytest
from tables import factors, roles

from reportgen import analyze

ROWS = 36
VALUES = factors(ROWS, (4,)).round(3).set_axis(["ma", "mb", "mc", "md"], axis=1)
DIGITS = [str(number) for number in np.random.default_rng(0).integers(2 * 10**9, 10**10, ROWS)]
SURNAMES = ["Okafor", "Lindqvist", "Tanaka", "Moreau", "Novak", "Reyes"]
COMMON = [f"{given} {family}" for given in ("Anna", "Ben", "Carla", "David", "Eva", "Omar") for family in SURNAMES]
RARE = [f"{given} {family}" for given in ("Tiril", "Oisin", "Zofka", "Ketil", "Ulla", "Wim") for family in SURNAMES]


def with_check_digit(digits):
    doubled = [sum(divmod(2 * int(digit), 10)) for digit in digits[::-2]]
    return f"{digits}{-(sum(doubled) + sum(map(int, digits[-2::-2]))) % 10}"


SPELLINGS = {
    "bare": lambda digits: digits,
    "leading zero": lambda digits: f"0{digits}",
    "international": lambda digits: f"+44{digits}",
    "spaced": lambda digits: f"0{digits[:4]} {digits[4:]}",
    "brackets": lambda digits: f"({digits[:3]}) {digits[3:6]}-{digits[6:]}",
    "dots": lambda digits: f"{digits[:3]}.{digits[3:6]}.{digits[6:]}",
    "pairs": lambda digits: " ".join(["06", *(digits[start : start + 2] for start in range(2, 10, 2))]),
    "extension": lambda digits: f"{digits[:3]}-{digits[3:6]}-{digits[6:]} x12",
    "as a float": lambda digits: f"{digits}.0",
    "card": lambda digits: with_check_digit(f"41111{digits}"),
    "card in fours": lambda digits: f"4111 11{digits[:2]} {digits[2:6]} {digits[6:]}",
    "masked card": lambda digits: f"**** **** **** {digits[6:]}",
    "iban": lambda digits: f"DE8937040044{digits}",
}


def leading(name, cells, values=VALUES):
    return pd.DataFrame({name: cells}).join(values)


@pytest.mark.parametrize("heading", ["Phone", "contact", "zz", "credit_card"])
@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.slow
def test_private_numbers_are_neither_labels_nor_measurements(spelling, heading, saved):
    analysis = analyze(saved(leading(heading, map(SPELLINGS[spelling], DIGITS)).to_csv(index=False)))
    assert roles(analysis)[heading] == ("aside", "private")
    assert analysis.scores.index[0] == 1


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("Mobile", np.random.default_rng(1).integers(100, 90_000, ROWS)),
        ("Mobile phones", np.geomspace(10**5, 10**9, ROWS).round()),
        ("Account balance", np.random.default_rng(1).integers(10**6, 10**7, ROWS)),
        ("Population", np.random.default_rng(1).integers(10**8, 10**9, ROWS)),
        ("zz", ((VALUES.ma + np.linspace(0, 0.1, ROWS)) * 5e8 + 5e9).round()),
    ],
)
def test_large_amounts_are_fitted(heading, values):
    assert heading in analyze(leading(heading, values)).variables


@pytest.mark.parametrize(
    "table",
    [
        leading("Patient name", RARE),
        leading("Employee", RARE),
        leading("Name of the student", RARE),
        leading("respondent", RARE[:9] * 4),
        leading("Patient name", RARE[:3] * 12),
        leading("surname", SURNAMES * 6),
        leading("Name", RARE, VALUES.rename(columns={"ma": "glucose"})),
        leading("Name", COMMON, VALUES.rename(columns={"ma": "salary"})),
        leading("Name", RARE, VALUES.rename(columns={"ma": "wage"})),
        leading("name", [name.lower() for name in RARE], VALUES.rename(columns={"ma": "gpa"})),
        leading("who", COMMON),
    ],
    ids=lambda table: f"{table.columns[0]}, {table.columns[1]}",
)
@pytest.mark.slow
def test_private_people_are_named_only_on_request(table):
    heading = table.columns[0]
    assert roles(analyze(table))[heading] == ("aside", "personal_names")
    assert analyze(table, label=heading).scores.index[0].startswith(table.iloc[0, 0])


@pytest.mark.parametrize(
    "table",
    [
        leading("Senator", COMMON),
        leading("Name", COMMON, VALUES.rename(columns={"ma": "goals", "mb": "age"})),
        leading("Name", [f"{name} High School" for name in COMMON], VALUES.rename(columns={"ma": "maths"})),
        leading("Name", RARE, VALUES.rename(columns={"ma": "cholesterol", "mb": "calories"})),
        leading("Patient", [f"P{number:03}" for number in range(ROWS)]),
    ],
    ids=["senators", "players", "schools", "foods", "codes"],
)
def test_public_figures_places_and_codes_label_the_rows(table):
    assert list(analyze(table).scores.index) == list(table.iloc[:, 0])


@pytest.mark.slow
def test_withheld_names_still_find_rows_and_join_metadata(saved):
    table = leading("Patient name", RARE)
    wards = pd.DataFrame({"Patient name": RARE, "ward": ["east", "west"] * (ROWS // 2)})[:0:-1]
    analysis = analyze(table, metadata=saved(wards.to_csv(index=False)), exclude_row=RARE[2])
    assert list(analysis.groups.ward[1:4]) == ["west", "west", "east"]
    assert RARE[0] not in analysis.to_html()


def test_a_row_of_telephone_numbers_is_not_fitted_when_transposed():
    table = VALUES.assign(Phone=list(map(int, DIGITS))).T.add_prefix("s")
    assert analyze(table, transpose=True).variables == list(VALUES.columns)


@pytest.mark.slow
def test_names_in_a_header_are_withheld_when_transposed(saved):
    table = VALUES.set_axis(RARE).set_axis(["Maths", "Art", "Latin", "Music"], axis=1).T.astype(object)
    table.iloc[1, 5] = "absent"
    path = saved(table.rename_axis("Student").to_csv())
    analysis = analyze(path, transpose=True)
    assert analysis.variables == list(table.index)
    assert not [name for name in RARE if name in analysis.to_html()]


@pytest.mark.parametrize("heading", ["Account", "account_no", "card_last4"])
def test_short_account_numbers_are_private_too(heading):
    assert roles(analyze(leading(heading, [int(digits[:4]) for digits in DIGITS])))[heading] == ("aside", "private")
