"""Everything that shows or uses a score takes it from one set of components."""

import re

import numpy as np
import pandas as pd
import pytest
from audit.refits import varimax
from numpy.testing import assert_allclose
from pages import Page
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score
from tables import factors, labelled, shops, words
from test_rotation import abilities

from reportgen import analyze
from reportgen.pca.resampling.refitting import Refitted

OPTIONS = [{}, {"whiten": True}, {"rotate": "varimax"}, {"rotate": "oblimin", "scale": "pareto"}]


def delivered(analysis):
    return analysis.scores.iloc[:, : analysis.kept] if analysis.rotated_scores is None else analysis.rotated_scores


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("seed", range(2))
def test_clusters_are_of_the_delivered_scores_and_no_turn_changes_them(seed, options):
    table = labelled(np.exp(factors(90, (4, 3), seed=seed) / 2) * [1, 1, 1, -1, 1, 1, -1])
    options = {"rotate": "none", "components": 2, "clusters": 3, **options}
    plain, turned = analyze(table, **options), analyze(table, positive=["x3", "x6"], **options)
    assert_allclose(delivered(turned), -delivered(plain), atol=1e-9)
    assert list(turned.clusters) == list(plain.clusters)
    assert turned.findings.clustering.silhouette == pytest.approx(silhouette_score(delivered(turned), turned.clusters))


@pytest.mark.slow
def test_a_rotated_report_speaks_of_principal_components_only_in_the_count(cases):
    for section in ("findings", "meaning", "maps", "clusters", "robustness"):
        text = words(cases.rotated.analysis, section)
        assert not re.search(r"PC\d|before rotation", text), section
    data, scores = cases.rotated.page.explorer, cases.rotated.analysis.rotated_scores
    assert [each["name"] for each in data["components"]] == ["RC1", "RC2", "RC3"]
    assert_allclose(cases.rotated.analysis.findings.plotted.scores[:, :3], scores, atol=1e-9)


@pytest.mark.parametrize("method", ["varimax", "oblimin"])
def test_the_arrows_and_the_rotated_scores_rebuild_the_table(method):
    table = abilities(150)
    analysis = analyze(table, components=3, rotate=method)
    scaled = (table - table.mean()) / table.std()
    pca = PCA(3).fit(scaled.to_numpy())
    rebuilt = analysis.rotated_scores.to_numpy() @ analysis.findings.plotted.arrows.tips[:, :3].T
    assert_allclose(rebuilt, pca.inverse_transform(pca.transform(scaled.to_numpy())), atol=1e-8)


def test_a_refit_is_rotated_as_the_report_is():
    table = abilities(300) * np.repeat([1, 1.5, 2.5], 3)
    standardised, unscaled = (
        analyze(table, rotate="varimax", scale=scale, components=3) for scale in ("standard", "none")
    )
    ties = np.abs(np.corrcoef(standardised.rotated_scores.T, unscaled.rotated_scores.T)[:3, 3:])
    (refit,) = (each for each in standardised.findings.result.refits() if each.kind == "unscaled")
    assert_allclose(refit.agreement.direct, ties.max(axis=1), atol=1e-4)
    # R's rule ends a varimax a little short of the peak, and the two come from different sides.
    assert_allclose(refit.shares, unscaled.findings.components.shares[ties.argmax(axis=1)], atol=1e-3)


def test_a_refit_is_paired_with_the_components_by_the_rows_that_it_kept():
    like = np.random.default_rng(0).normal(size=(50, 2))
    scores, kept = like[:, ::-1].copy(), np.arange(50) > 1
    like[:2] = scores[:2] = 1000 * np.eye(2)
    assert list(Refitted(scores, np.array([0.6, 0.4]), np.eye(2)).ordered(like, kept * 1.0).shares) == [0.4, 0.6]


def test_a_refit_that_changes_nothing_stays_on_the_peak_of_the_reported_rotation():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        table = rng.normal(size=(60, 20))
        pca = PCA(6).fit(table)
        scores, loadings = pca.transform(table), pca.components_.T * pca.singular_values_
        start = np.linalg.qr(rng.normal(size=(6, 6)))[0]
        like = scores / pca.singular_values_ @ start @ varimax(loadings @ start)
        again = Refitted(scores, pca.explained_variance_ratio_, pca.components_.T).rotated("varimax", like, np.ones(60))
        assert np.abs(np.corrcoef(like.T, again.scores.T)[:6, 6:]).max(axis=1).min() > 0.99


def test_the_refit_without_the_kind_adds_no_column():
    rng = np.random.default_rng(0)
    parts = pd.DataFrame(np.exp(factors(80, (3, 2)).to_numpy() / 2), columns=list("abcde"))
    parts = 100 * parts.div(parts.sum(axis=1), axis=0)
    analysis = analyze(parts.assign(depth=rng.normal(size=80)), kind="composition", components=1)
    (refit,) = (each for each in analysis.findings.result.refits() if each.kind == "plain")
    pca = PCA(1).fit((parts - parts.mean()) / parts.std())
    assert "depth" not in analysis.variables and refit.shares[0] == pytest.approx(pca.explained_variance_ratio_[0])


@pytest.mark.parametrize("seed", range(3))
def test_the_refit_without_the_kind_gives_the_share_of_a_table_without_gaps(seed):
    items = np.clip((factors(1500, (7,), strength=0.6, seed=seed) + 3).round(), 1, 5).add_prefix("Q")
    holed = items.mask(np.random.default_rng(seed).random(items.shape) < 0.35)
    analysis = analyze(holed, kind="survey", log=items.columns[0], rotate="none")
    (refit,) = (each for each in analysis.findings.result.refits() if each.kind == "plain")
    assert refit.shares[0] == pytest.approx(np.linalg.eigvalsh(items.corr())[-1] / 7, abs=0.025)


@pytest.mark.parametrize("rotate", ["none", "oblimin"])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_first_guide_directs_the_index(sign, rotate):
    table = abilities(300, (5, 3), r=0.15)
    table["b0"] *= sign
    analysis = analyze(table, rank=True, positive="b0", rotate=rotate)
    assert analysis.correlations.loc["b0"].abs().idxmax() != "PC1"
    assert np.corrcoef(analysis.ranking["index"], table.b0)[0, 1] > 0
    assert delivered(analysis).set_axis(table.index).corrwith(table.b0).max() > 0.6


def test_a_name_for_a_replaced_component_is_questioned():
    with pytest.warns(UserWarning, match="Did you mean --name RC1"):
        analyze(abilities(), name={"PC1": "Size"})
    assert not analyze(abilities(), name={"PC1": "Size"}, rotate="none").warnings
    assert not analyze(abilities(), name={"RC1": "Size"}).warnings


@pytest.mark.slow
def test_a_rotated_components_name_is_used_throughout():
    analysis = analyze(shops(), group="district", rotate="varimax", name={"RC1": "Bulk"})
    assert Page(html := analysis.to_html()).explorer["components"][0]["name"] == "Bulk"
    assert "RC1" not in re.sub(r"(?s)<pre>.*?</pre>|base64,[^)]*|\"floats\":\"[^\"]*", "", html)


def test_negative_turns_a_component_that_every_variable_rises_with():
    table = factors(60, (5,))
    for option, sign in (("positive", 1), ("negative", -1)):
        analysis = analyze(table, rank=True, **{option: "x0"})
        assert sign * np.corrcoef(analysis.ranking["index"], table.sum(axis=1))[0, 1] > 0.95
