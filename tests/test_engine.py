"""Properties that hold for any table, with scikit-learn as the oracle."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from tables import factors, noise, roles, same_signs, words

from reportgen import ReportgenError, analyze
from reportgen.pca.count.classroom_rules import classroom_rules

SHAPES = [(40, 6), (12, 30), (9, 9), (200, 2), (3, 4), (150, 70)]
every_shape = pytest.mark.parametrize("shape", SHAPES)


def table(shape):
    rng = np.random.default_rng(sum(shape))
    values = rng.normal(size=shape) @ rng.normal(size=(shape[1], shape[1])) * rng.uniform(0.1, 30, shape[1]) + 5
    return pd.DataFrame(values).add_prefix("c")


@every_shape
@pytest.mark.parametrize("scale", ["standard", "none"])
@pytest.mark.parametrize("whiten", [False, True])
@pytest.mark.slow
def test_matches_scikit_learn(shape, scale, whiten):
    data = table(shape)
    ours = analyze(data, scale=scale, whiten=whiten)
    oracle = PCA(min(shape[0] - 1, shape[1]), whiten=whiten, svd_solver="full")
    scores = oracle.fit_transform(data / data.std() if scale == "standard" else data)
    assert_allclose(ours.eigenvalues, oracle.explained_variance_, rtol=1e-7)
    assert_allclose(ours.explained, oracle.explained_variance_ratio_, rtol=1e-7)
    assert_allclose(same_signs(ours.scores, scores), scores, atol=1e-6)
    assert_allclose(ours.covariance_matrix, data.cov(), rtol=1e-9)
    assert_allclose(ours.correlation_matrix, data.corr(), atol=1e-10)
    assert_allclose(ours.means, data.mean())


@every_shape
@pytest.mark.slow
def test_order_of_rows_and_columns_changes_nothing(shape):
    data = table(shape)
    one, other = analyze(data), analyze(data.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2))
    assert_allclose(other.weights.loc[one.variables], one.weights, atol=1e-7)
    assert_allclose(other.scores.loc[one.scores.index], one.scores, atol=1e-7)
    assert other.recommended == one.recommended
    assert_allclose(*([each.congruence for each in side.findings.verdicts] for side in (one, other)), atol=1e-6)


@every_shape
@pytest.mark.slow
def test_units_and_a_large_offset_change_nothing(shape):
    data = table(shape)
    plain = analyze(data)
    assert_allclose(analyze(data * np.geomspace(1e-8, 1e8, shape[1])).scores, plain.scores, atol=1e-7)
    assert_allclose(analyze(data + 1e9).explained[:2], plain.explained[:2], atol=1e-6)


@every_shape
@pytest.mark.parametrize("center", [True, False])
@pytest.mark.slow
def test_orthogonality_and_reconstruction(shape, center):
    data = table(shape)
    analysis = analyze(data, center=center)
    scaled = ((data - data.mean() * center) / data.std()).to_numpy()
    weights, scores = analysis.weights.to_numpy(), analysis.scores.to_numpy()
    assert_allclose(weights.T @ weights, np.eye(weights.shape[1]), atol=1e-8)
    assert_allclose(scores.T @ scores / (len(data) - 1), np.diag(analysis.eigenvalues), atol=1e-8)
    assert np.all(weights.max(axis=0) >= np.abs(weights).max(axis=0) - 1e-6)
    for count in range(1, weights.shape[1] + 1):
        lost = np.sum((scaled - scores[:, :count] @ weights[:, :count].T) ** 2) / np.sum(scaled**2)
        assert analysis.reconstruction_error[count - 1] == pytest.approx(lost, abs=1e-9)
    assert_allclose(analysis.correlations["PC1"], data.corrwith(analysis.scores["PC1"]), atol=1e-8)


def test_small_eigenvalues_survive_very_different_scales():
    data = factors(80, (5,)) * [1e9, 1e5, 1, 1e-2, 1e-3]
    expected = np.linalg.svd(data - data.mean(), compute_uv=False) ** 2 / 79
    assert_allclose(analyze(data, scale="none").eigenvalues, expected, rtol=1e-6)


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.slow
def test_collinear_columns_give_no_rounding_component(offset):
    data = factors(50, (3,)).assign(twice=lambda frame: 2 * frame.x0, blend=lambda frame: frame.x1 - 3 * frame.x2)
    analysis = analyze(data + offset, whiten=True)
    assert len(analysis.eigenvalues) == 3
    assert "can be worked out exactly" in words(analysis)


def test_a_table_of_rank_one_builds():
    line = noise(20, 1).x0
    assert "lie on a line" in words(pd.DataFrame({"a": line, "b": 3 * line, "c": -line}))


def test_constant_columns_are_set_aside_by_name():
    analysis = analyze(factors().assign(flat=0.3, wobbly=[0.1 + 0.2, 0.3] * 30))
    assert roles(analysis)["flat"] == roles(analysis)["wobbly"] == ("aside", "constant")


@pytest.mark.slow
def test_constants_count_when_nothing_is_centred_or_scaled():
    data = factors().assign(flat=3.0, zero=0.0)
    analysis = analyze(data, center=False, scale="none", clusters=2)
    assert_allclose(analysis.eigenvalues, np.linalg.svd(data, compute_uv=False)[:-1] ** 2 / 59)
    assert "the average row" in words(analysis, "findings")


@pytest.mark.slow
def test_choosing_the_components():
    assert list(analyze("states", components=1).scores.columns) == ["PC1"]
    assert analyze("states", variance=0.9).kept == 5
    with pytest.raises(ReportgenError, match="from 1 to 8"):
        analyze("states", components=9)


def test_whole_weights_act_like_repeated_rows():
    data, times = factors(30), np.arange(30) % 3 + 1
    weighted = analyze(data.assign(times=times), weight="times")
    assert_allclose(weighted.weights, analyze(data.loc[data.index.repeat(times)]).weights, atol=1e-9)


def test_classroom_rules_on_a_worked_example():
    # The broken stick of six is .408 .242 .158 .103 .061 .028; an average share is .167.
    rules = classroom_rules(np.array([0.45, 0.30, 0.08, 0.07, 0.06, 0.04]), 6, 0.9)
    assert (rules.elbow, rules.cumulative, rules.above_average, rules.flat_tail, rules.broken_stick) == (2, 4, 2, 2, 2)
