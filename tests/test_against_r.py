"""Figures stored from R by reference/make_r_values.R."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import adjusted_rand_score
from tables import same_signs

from reportgen import analyze
from reportgen.pca.outliers.t2_and_q import distances

R = json.loads((Path(__file__).parent / "reference" / "r_values.json").read_text())


def close(ours, theirs):
    assert_allclose(same_signs(ours, theirs), theirs, rtol=1e-7, atol=1e-8)


@pytest.mark.slow
def test_factominer():
    ours, theirs = analyze("states", supplementary="Area", components=3), R["factominer"]
    close(ours.eigenvalues, theirs["eigenvalues"])
    close(ours.correlations, theirs["correlations"])
    close(ours.contributions * 100, theirs["contributions"])
    close(ours.cos2, theirs["cos2"])
    close(ours.scores * np.sqrt(50 / 49), theirs["scores"])
    close(ours.row_contributions * 100, theirs["row_contributions"])
    close(ours.row_cos2, theirs["row_cos2"])
    close([ours.findings.supplementary[0].correlations[:3]], theirs["supplementary"])
    close([ours.findings.groups[0].eta_squared[:3]], theirs["eta2"])


def test_row_weights():
    close(analyze("states", weight="Population").eigenvalues, R["weighted_eigenvalues"])


@pytest.mark.parametrize("scale", ["none", "range", "pareto"])
def test_scalings(scale):
    assert_allclose(analyze("states", scale=scale).eigenvalues, R["eigenvalues"][scale], rtol=1e-8)


def test_varimax():
    ours, theirs = analyze("states", components=3, rotate="varimax"), np.array(R["varimax"])
    close(ours.rotated_correlations, theirs[:, np.argsort(-(theirs**2).sum(axis=0))])
    assert list(ours.rotated_scores.columns) == ["RC1", "RC2", "RC3"]
    assert_allclose(ours.rotated_scores.cov(), np.eye(3), atol=1e-10)


def test_distances_and_anova():
    analysis = analyze("states", components=3)
    # The report's own distances are of the table with Area and Population made symmetric.
    scores = analyze("states", components=8).scores.to_numpy()
    t2, q = distances(scores, scores[:, :3], analysis.eigenvalues)
    close(t2, R["t2"])
    close(q, R["q"])
    # Later components are skewed by Alaska, and so are tested by rank.
    assert_allclose(analysis.findings.result.categories()[0].p_values[0], R["anova_p"][0], rtol=1e-6)


@pytest.mark.slow
def test_clusters():
    analysis = analyze("states", components=3, clusters=4)
    assert adjusted_rand_score(analysis.clusters, R["clusters"]) == 1
    close([analysis.findings.clustering.silhouette], [R["silhouette"]])


def test_adequacy():
    ours, bartlett = analyze("states").findings.adequacy, R["bartlett"]
    expected = [R["kmo"], bartlett["chisq"], bartlett["df"], bartlett["p.value"]]
    assert_allclose([ours.kmo, ours.chi_square, ours.freedom, ours.p_value], expected, rtol=1e-7)
