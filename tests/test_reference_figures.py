"""Published figures for the bundled and downloaded datasets."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from tables import noise, same_signs

from reportgen import analyze

CORRELATIONS = {
    ("food", "PC1"): ".08 .43 .70 .78 .58 .43 .77 .51 .51 .75 .61 .51 .88 .68 -.61 .29 .30 -.38 .21 .43",
    ("food", "PC2"): "-.39 .78 -.09 -.23 .30 .68 .13 -.36 -.72 -.54 .48 .26 .35 .13 .36 .13 -.08 .21 .55 -.76",
    ("food-items", "PC1"): ".95 .80 .80 .70 .90 .86 .60 .73 .89 .82 .49 .82 .84 .80 .73 .70",
    ("food-items", "PC2"): ".13 -.42 -.32 .33 -.07 -.33 .40 -.49 -.13 -.24 .56 .43 .38 .35 -.60 .31",
}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("food", [6.2645867, 3.8338409, 2.7439443]),
        ("food-items", [9.8831622, 2.2211158, 1.2191580]),
        ("states", [3.5988956, 1.6319192, 1.1119412]),
    ],
)
def test_eigenvalues(name, expected):
    assert_allclose(analyze(name).eigenvalues[:3], expected, atol=1e-7)


@pytest.mark.parametrize(("name", "component"), CORRELATIONS)
def test_correlations(name, component):
    expected = np.array(CORRELATIONS[name, component].split(), float)
    assert_allclose(same_signs(analyze(name).correlations[component], expected), expected, atol=0.0051)


@pytest.mark.slow
def test_senate():
    assert_allclose(100 * analyze("senate").explained[:3], [58.594, 3.370, 2.796], atol=5e-4)


def test_states_2015(downloaded):
    analysis = analyze("states-2015")
    assert analysis.variables == ["hhpop", "horate", "medhhincome"]
    pairs = analysis.correlation_matrix.to_numpy()[np.triu_indices(3, 1)]
    assert_allclose(pairs, [-0.2926963, 0.01883672, -0.3747771], atol=1e-7)
    assert_allclose(100 * analysis.explained, [49.5, 32.7, 17.8], atol=0.05)
    weights = np.array([[0.445, -0.700, 0.559], [-0.788, -0.00963, 0.615], [0.425, 0.714, 0.556]]).T
    assert_allclose(same_signs(analysis.weights, weights), weights, atol=5e-4)


@pytest.mark.slow
def test_senate_114(downloaded):
    assert_allclose(100 * analyze("senate-114").cumulative[:5], [62.69, 67.65, 69.61, 71.23, 72.78], atol=0.005)
    uncentred = analyze("senate-114", center=False)
    assert_allclose(100 * uncentred.cumulative[:5], [45.0, 74.4, 77.0, 78.4, 79.6], atol=0.05)
    assert [theme.shape for theme in uncentred.findings.themes][1] == "average"


def test_two_variables():
    r, values = 0.805714, noise(30, 2).to_numpy()
    first, second = np.linalg.qr(values - values.mean(axis=0))[0].T
    analysis = analyze(pd.DataFrame({"a": first, "b": r * first + np.sqrt(1 - r**2) * second}))
    assert_allclose(analysis.eigenvalues, [1.805714, 0.194286], atol=1e-6)
    assert_allclose(analysis.standard_deviations, [1.3438, 0.44078], atol=5e-5)
    assert_allclose(analysis.weights.abs(), 0.7071068, atol=1e-7)


def test_adequacy_of_us_arrests(real_tables):
    adequacy = analyze(real_tables / "usarrests_r_write_csv.csv").findings.adequacy
    assert_allclose([adequacy.kmo, adequacy.chi_square], [0.653815, 88.288147], atol=1e-6)
