"""Other members of the families in realistic_cases.py, and mixtures of them."""

from functools import partial

import numpy as np
import pandas as pd
import realistic_cases
from realistic_cases import ar1, closed, dated, latent, mcar, nested, normal, repeated_rows, table, weighted

FURTHER = {}
case = partial(realistic_cases.case, cases=FURTHER)
ONE = ((9, 0.7),)
TWO = ((7, 0.75), (5, 0.65))
FOUR = ((6, 0.8), (5, 0.75), (4, 0.75), (3, 0.7))


def shuffled(frame, rng):
    return frame.iloc[rng.permutation(len(frame))].reset_index(drop=True)


def of_subjects(values, column, names):
    """`arm` is given by subject, and has no effect."""
    frame = table(values)
    frame.insert(0, column, names)
    frame["arm"] = np.array(["control", "low", "high"])[pd.factorize(np.array(names))[0] % 3]
    return frame


@case
def two_newest_first(rng):
    frame = dated(latent(ar1(rng, 260, 0.85), TWO))
    frame["date"] = pd.date_range("2021-11-20", periods=len(frame)).strftime("%d/%m/%Y")
    return frame[::-1].reset_index(drop=True), 2


@case
def one_calm_and_stormy(rng):
    """Returns whose common volatility drifts."""
    return dated(latent(normal(rng, 500), ONE) * np.exp(0.6 * ar1(rng, 500, 0.95)(1))), 1


@case
def null_cycles(rng):
    values = rng.standard_normal((290, 8))
    for row in range(2, len(values)):
        values[row] += 1.5 * values[row - 1] - 0.75 * values[row - 2]
    return dated(values[50:]), 0


@case
def null_undated_walks(rng):
    return dated(normal(rng, 160)(14).cumsum(axis=0)).drop(columns="date"), 0


@case
def four_uneven_visits(rng):
    patients = np.repeat(np.arange(90), rng.geometric(0.25, 90))

    def draw(columns):
        return (rng.standard_normal((90, columns))[patients] + rng.standard_normal((len(patients), columns))) / 2**0.5

    return shuffled(of_subjects(latent(draw, FOUR), "patient", 1001 + patients), rng), 4


@case
def null_classrooms(rng):
    rooms = [f"Room {number}" for number in np.arange(24).repeat(20)]
    return of_subjects(nested(rng, 24, 20, 0.2)(9), "taught in", rooms), 0


@case
def one_panel_of_walks(rng):
    walks = latent(normal(rng, 15 * 24), ONE).reshape(15, 24, -1).cumsum(axis=1).reshape(15 * 24, -1)
    frame = of_subjects(walks, "plant", [f"Works {letter}" for letter in np.repeat(list("ABCDEFGHIJKLMNO"), 24)])
    frame.insert(1, "year", np.tile(np.arange(1995, 2019), 15))
    return shuffled(frame, rng), 1


@case
def one_repeated_binary(rng):
    answers = latent(nested(rng, 120, 4, 0.5), ((14, 0.75),)) > np.linspace(-1, 1.3, 14)
    return of_subjects(answers.astype(int), "participant", [f"p{each}" for each in np.arange(120).repeat(4)]), 1


@case
def two_skewed_gaps_by_cause(rng):
    """Cells are missing more often where the first variable is high."""
    z = latent(normal(rng, 350), TWO)
    values = (1 + 0.25 * z) ** 4
    values[:, 1:] = mcar(rng, values[:, 1:], np.where(z[:, :1] > 0, 0.35, 0.05))
    return table(values, rng), 2


@case
def two_weighted_ratings(rng):
    """Seven points, with a third of the items reversed."""
    z = latent(normal(rng, 700), TWO) + rng.uniform(-1.2, 1.2, 12)
    ratings = np.clip(np.round(4 + 1.5 * z), 1, 7)
    return weighted(rng, np.where(np.arange(12) % 3, ratings, 8 - ratings), 0.6), 2


@case
def one_sparse_counts(rng):
    z = latent(normal(rng, 220), ((30, 0.7),))
    return table(rng.poisson(np.exp(rng.uniform(-1, 2, 30) + z)) * (rng.random(z.shape) > 0.15), rng), 1


@case
def null_dirichlet(rng):
    return table(np.round(100 * rng.dirichlet([9, 6, 4, 3, 2, 2], 120), 1), rng), 0


@case
def null_drifting_composition(rng):
    return dated(closed(ar1(rng, 180, 0.8)(7), 0.4)), 0


@case
def two_duplicated_lognormal(rng):
    return repeated_rows(table(np.exp(0.8 * latent(normal(rng, 130), TWO)), rng), rng, 2), 2


@case
def one_drop_outs(rng):
    """Half of the rows stop at some variable."""
    values = latent(normal(rng, 400), ((15, 0.7),))
    stops = np.where(rng.random(400) < 0.5, rng.integers(3, 15, 400), 15)
    return table(np.where(np.arange(15) < stops[:, None], values, np.nan), rng), 1


@case
def two_typos_with_gaps(rng):
    values = latent(normal(rng, 300), TWO)
    values[:12] += 3.5 * np.array([1, -1, 0] * 4)
    frame = table(mcar(rng, values, 0.08), rng)
    frame.attrs["planted"] = list(range(12))
    return frame, 2
