"""Numbers that are no measurements are recognised, and measurements that resemble them are still fitted."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from tables import eigenvalues, factors, roles, towns, words

from reportgen import analyze

ROWS = 60
SIZES = (factors(ROWS, (4,)) * 2 + 10).round(2).set_axis(["length", "width", "mass", "depth"], axis=1)


def drawn(low, high, seed=0):
    return np.random.default_rng(seed).integers(low, high, ROWS)


def spread(low, high, seed=0):
    return np.random.default_rng(seed).uniform(low, high, ROWS).round(4)


NO_MEASUREMENTS = {
    "a class by its heading": ({"Type of stone": drawn(1, 4)}, "group", "coded_categories"),
    "two kinds": ({"Shop": drawn(1, 3)}, "group", "coded_categories"),
    "replicates": ({"Gen": np.repeat(np.arange(1, 21), 3)}, "group", "design_code"),
    "a cycle": ({"Pos": np.tile([1, 2, 3, 4], 15)}, "group", "design_code"),
    "nearly equal blocks": ({"K": np.repeat([1, 2, 3], [21, 19, 20])}, "group", "design_code"),
    "a trial's arm": ({"arm": drawn(0, 4)}, "group", "coded_categories"),
    "animals": ({"Mouse": np.repeat([3, 7, 8, 12], [12, 18, 11, 19])}, "aside", "identifier"),
    "visits": ({"visit": [1, 2, 3, 1, 2] * 12}, "aside", "date"),
    "numbers that were issued": ({"zz": np.random.default_rng(0).permutation(90)[:ROWS] + 400}, "label", "names"),
    "a name run together": ({"empid": drawn(10**4, 10**5)}, "label", "names"),
    "a spreadsheet's days": ({"surveyed": drawn(44200, 44900)}, "aside", "date"),
    "a spreadsheet's weeks": ({"surveyed": 40000 + 91 * np.arange(ROWS)}, "aside", "date"),
    "a computer's clock": ({"ts": np.sort(drawn(16 * 10**8, 17 * 10**8))}, "aside", "date"),
    "degrees": ({"lat": spread(40, 50), "lon": spread(-5, 5, 1)}, "supplementary", "coordinates"),
    "map metres": ({"X": spread(178e3, 181e3), "Y": spread(329e3, 333e3, 1)}, "supplementary", "coordinates"),
    "eastings": ({"Easting": spread(0, 900), "Northing": spread(0, 900, 1)}, "supplementary", "coordinates"),
    "errors": ({"mass Error": spread(0.1, 0.3), "depth_sd": spread(0.1, 0.3, 1)}, "aside", "uncertainty"),
}


@pytest.mark.parametrize("kind", NO_MEASUREMENTS)
@pytest.mark.slow
def test_codes_positions_and_errors_are_not_fitted(kind):
    columns, role, reason = NO_MEASUREMENTS[kind]
    table = SIZES.assign(**columns)
    analysis = analyze(table)
    assert {roles(analysis)[name] for name in columns} == {(role, reason)}
    assert_allclose(analysis.eigenvalues, eigenvalues(SIZES))
    assert analyze(table, column="*").variables == list(table.columns)


MEASUREMENTS = {
    "a test of coding": {"Code": (SIZES.length * 6 + drawn(0, 9)).round()},
    "a price index": {"Index": spread(90, 130)},
    "a jump and a latency": {"long": spread(6, 8), "lat": spread(200, 400, 1)},
    "two sides": {"x": spread(3, 9), "y": spread(3, 9, 1)},
    "a player's errors": {"Errors": drawn(0, 9)},
    "a spread without its mean": {"radius_se": spread(0.1, 0.9)},
    "a sorted count": {"litters": np.sort(np.random.default_rng(1).binomial(6, 0.4, ROWS))},
    "an arm's girth": {"arm": drawn(25, 36)},
    "a count of mice": {"Mouse": np.random.default_rng(0).poisson(3, ROWS)},
    "a rare word": {"child": np.random.default_rng(0).poisson(0.1, ROWS)},
    "earnings": {"earned": drawn(37000, 48000), "paid": (SIZES.mass**2 * 20 + 42000).round()},
    "a ranking": {"Seed": SIZES.mass.rank(method="first") + 100},
    "rated features": {name: drawn(1, 6, seed) for seed, name in enumerate(["Brand", "Colour", "Fit", "Cut", "Feel"])},
    "a yes or no": {"smokes": drawn(0, 2)},
    "a rating": {"taste": drawn(1, 6)},
    "counts at sites": {f"Site {number}": drawn(0, 9, number) for number in range(1, 5)},
    "answer patterns": {f"Q{power}": np.arange(ROWS) // 2**power % 2 for power in range(3)},
    "places in two races": {"Place": [*range(1, 24), *range(1, 38)]},
}


@pytest.mark.parametrize("kind", MEASUREMENTS)
def test_measurements_that_resemble_them_are_fitted(kind):
    table = SIZES.assign(**MEASUREMENTS[kind])
    assert analyze(table).variables == list(table.columns)


def test_coordinates_are_fitted_if_little_else_could_be():
    track = pd.DataFrame({"lat": spread(40, 50), "lon": spread(-5, 5, 1), "height": spread(0, 900, 2)})
    assert analyze(track).variables == ["lat", "lon", "height"]


@pytest.mark.parametrize(("leading", "fitted"), [(drawn(10**6, 10**7), 4), ((SIZES.mass**2 * 900).round(), 5)])
def test_a_large_first_column_without_a_name_is_an_identifier_unless_it_follows_the_others(leading, fitted, saved):
    table = SIZES.copy()
    table.insert(0, "first", leading.astype(int))
    assert len(analyze(saved(table.to_csv(header=False, index=False))).variables) == fitted


@pytest.mark.parametrize("name", ["Codeine", "Coderre", "uuidness"])
def test_a_name_that_only_begins_like_an_identifier_is_fitted(name):
    assert name in analyze(SIZES.assign(**{name: (SIZES.mass**2 * 20).round().astype(int)})).variables


def test_short_numbers_with_leading_zeros_are_doubted(saved):
    table = SIZES.assign(zq=[f"{number:03}" for number in np.random.default_rng(1).integers(1, 200, ROWS)])
    assert [doubt.columns for doubt in analyze(saved(table.to_csv(index=False))).doubts] == [("zq",)]
    assert analyze(saved(table.astype({"zq": int}).to_csv(index=False))).doubts == []


def test_a_class_ends_a_file_without_a_header(saved):
    analysis = analyze(saved(SIZES.assign(kind=drawn(1, 4)).to_csv(header=False, index=False)))
    assert roles(analysis)["V5"] == ("group", "coded_categories")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_random_measurements_are_all_fitted(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.integers(8, 300))
    latent = factors(rows, (6,), strength=rng.uniform(0, 0.9), seed=seed).to_numpy().T
    table = pd.DataFrame(
        {
            "alpha": np.exp(latent[0] + rng.uniform(3, 20)).round(),
            "beta": (latent[1] * 12 + 60).round(),
            "gamma": latent[2].round(2),
            "delta": rng.poisson(np.exp(latent[3] / 2 + 1)),
            "epsilon": (latent[4] * 300 + 5000).round(),
            "zeta": np.clip(latent[5] * 1.3 + 3, 1, 5).round(),
        }
    )
    table = table[rng.permutation(table.columns)]
    table = table.sort_values(table.columns[rng.choice([0, -1])], ignore_index=True)
    assert analyze(table).variables == list(table.columns)


@pytest.mark.slow
def test_a_harmless_identifier_labels_the_rows_and_a_short_one_is_preferred():
    keys = [f"{value:08x}-aaaa-4bbb-8ccc-{value:012x}" for value in drawn(10**8, 10**9)]
    numbers = 5000 + 7 * np.arange(ROWS)
    assert list(analyze(SIZES.assign(uuid=keys)).scores.index) == keys
    both = pd.DataFrame({"uuid": keys, "record_id": numbers}).join(SIZES)
    assert list(analyze(both).scores.index) == list(map(str, numbers))
    assert analyze(towns(ROWS).assign(record_id=numbers)).scores.index[0] == "Town A"


def test_sums_within_sums_are_set_aside_wherever_they_stand():
    parts = pd.DataFrame({name: drawn(100, 900, seed) for seed, name in enumerate("abcdef")})
    table = parts.eval("goods = a + d").eval("private = goods + b + f").sort_index(axis=1, ascending=False)
    assert sorted(analyze(table).variables) == list("abcdef")
    assert "goods" in analyze(table.drop(columns="private")).variables


def test_a_frames_index_is_never_fitted():
    assert analyze(SIZES.set_index("depth")).variables == ["length", "width", "mass"]
    assert analyze(SIZES.set_index(["depth", "mass"])).variables == ["length", "width"]


@pytest.mark.slow
def test_unfitted_columns_are_named_in_the_terminal_and_in_the_data(cli, saved):
    constants = {f"flat{number}": 1 for number in range(40)}
    table = towns(ROWS).assign(**constants, Year=drawn(2001, 2005), lat=spread(40, 50), lon=spread(-5, 5, 1))
    path = saved(table.to_csv(index=False))
    for text in (cli("build", path, "-f", "json"), words(path, "data")):
        assert (
            "Labels: town. Groups, not fitted: coast. Supplementary, not fitted: lat and lon. Set aside: Year, flat0"
            in text
        )


SET_ASIDE = {
    "a month": ({"Mfg_Month": np.random.default_rng(0).permutation(ROWS) % 12 + 1}, "date"),
    "an hour": ({"hr": np.random.default_rng(0).permutation(ROWS) % 24}, "date"),
    "years with 0 for never": ({"yr_renovated": drawn(1940, 2015) * drawn(0, 2, 1)}, "year"),
    "places with ties": ({"Overall rank": np.sort([*range(1, ROWS - 1), 7, 30])}, "counter"),
    "a total of percentages, of which one is not listed": ({"Sum_ox": spread(98, 101)}, "total"),
}


@pytest.mark.parametrize("kind", SET_ASIDE)
def test_parts_of_dates_places_and_closing_sums_are_set_aside(kind):
    columns, reason = SET_ASIDE[kind]
    analysis = analyze((SIZES * 2).assign(**columns), kind="plain")
    assert {roles(analysis)[name] for name in columns} == {("aside", reason)}


LOOKALIKES = {
    "a count in a month": {"trips_month": [12, *np.minimum(drawn(1, 9), drawn(1, 5, 1))[1:]]},
    "a count that is seldom 2": {"kitchens": [1] * 30 + [2] + [1] * 20 + [2] + [1] * 8},
    "a heart rate": {"hr": drawn(55, 110)},
    "a rank that the rows are not sorted by": {"Research rank": drawn(1, 200)},
    "a total that spreads about 100": {"Total IQ": drawn(70, 130)},
}


@pytest.mark.parametrize("kind", LOOKALIKES)
def test_their_lookalikes_are_fitted(kind):
    analysis = analyze((SIZES * 2).assign(**LOOKALIKES[kind]), kind="plain")
    assert {roles(analysis)[name][0] for name in LOOKALIKES[kind]} == {"measurement"}


@pytest.mark.parametrize("order", [["casual", "members", "cnt"], ["cnt", "casual", "members"]])
def test_the_sum_of_two_neighbours_is_a_total(order):
    riders = SIZES.assign(casual=drawn(0, 300), members=drawn(50, 900, 1)).eval("cnt = casual + members")
    found = roles(analyze(riders[[*SIZES, *order]], kind="plain"))
    assert [found[name][1] for name in ("casual", "members", "cnt")] == ["numbers", "numbers", "total"]


def test_a_difference_makes_no_total_of_its_neighbour():
    goals = SIZES.assign(scored=drawn(20, 90), conceded=drawn(20, 90, 1)).eval("lead = scored - conceded")
    assert roles(analyze(goals, kind="plain"))["scored"][0] == "measurement"


@pytest.mark.slow
def test_codes_without_an_order_are_doubted():
    rng = np.random.default_rng(0)
    table = factors(300, (4,)).set_axis(list(SIZES), axis=1)
    thirds = pd.qcut(table["mass"], [0, 0.3, 0.7, 1], labels=False).to_numpy()
    dipping = rng.choice([0, 1, 2, 3], 300, p=[0.45, 0.05, 0.4, 0.1])
    doubtful = table.assign(zq=np.array([2, 1, 3])[thirds], kp=dipping, grade=thirds, pets=rng.poisson(1.5, 300))
    # The mass is lowest at zq's middle value, which is grounds to leave it out. Uneven counts alone are not.
    assert {doubt.option for doubt in analyze(doubtful, kind="plain").doubts} == {"--measurement zq", "--group kp"}
    assert analyze(doubtful, kind="plain", group=["zq", "kp"]).doubts == []
