"""The steps for counts, spectra and compositions, against DESeq2, SciPy and their definitions."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lab_tables import gene_counts, rocks, spectra, taxon_counts
from numpy.testing import assert_allclose
from scipy.signal import savgol_filter
from scipy.stats import gmean, zscore
from tables import words

from reportgen import ReportgenError, analyze, project
from reportgen.axis_names import find_axis
from reportgen.preparing.steps.stabilising import Stabilising
from reportgen.preparing.steps.step import Batch

DESEQ = json.loads((Path(__file__).parent / "reference" / "deseq_values.json").read_text())


def transformed(table, *names):
    prepared = analyze(table, kind="plain", transform=names, scale="none")._model.prepared
    return np.concatenate(list(prepared.table.map(prepared.encode, "")))


def samples_in_rows():
    return gene_counts()[0].set_index("gene").T


def curves(**options):
    return spectra(**options).iloc[:, 2:]


@pytest.mark.slow
def test_size_factors_are_those_of_deseq2():
    counts = samples_in_rows()
    factors = counts.sum(axis=1) / transformed(counts, "depth").sum(axis=1)
    assert_allclose(factors, DESEQ["size_factors"], rtol=1e-8)


def test_sparse_counts_are_scaled_to_one_total():
    counts = taxon_counts().iloc[:, 2:]
    counts = counts.loc[:, (counts == 0).any()]
    assert_allclose(transformed(counts, "depth").sum(axis=1), gmean(counts.sum(axis=1)))


def test_the_stabilising_function_is_that_of_deseq2():
    normalised = samples_in_rows().to_numpy()[:, :1] / np.array(DESEQ["size_factors"])[:, None]
    step = Stabilising(["G0000"], 0, *DESEQ["trend"])
    assert_allclose(step.apply(Batch(normalised, ["G0000"], None, {})).ravel(), DESEQ["first_gene"], rtol=1e-7)


@pytest.mark.slow
def test_the_trend_from_moments_gives_the_first_component_of_deseq2():
    analysis = analyze(samples_in_rows(), kind="plain", transform=["depth", "vst"], scale="none")
    assert len(analysis.weights) == DESEQ["kept"][0]
    assert abs(np.corrcoef(analysis.scores["PC1"], DESEQ["pc1"])[0, 1]) > 0.9999
    assert analysis.scores["PC1"].std() == pytest.approx(np.std(DESEQ["pc1"], ddof=1), rel=0.05)


def test_counts_with_counting_noise_alone_are_stabilised_too():
    counts = np.random.default_rng(0).poisson(np.geomspace(10, 5000, 300), (20, 300))
    spreads = transformed(pd.DataFrame(counts).add_prefix("g"), "vst").std(axis=0)
    assert spreads[:100].mean() == pytest.approx(spreads[200:].mean(), rel=0.15)


def test_log_ratios_are_to_the_geometric_mean_and_ignore_the_total():
    parts = rocks().iloc[:, 2:]
    expected = np.log(parts / gmean(parts, axis=1)[:, None])
    assert_allclose(transformed(parts.mul(np.arange(1, 61), axis=0), "clr"), expected, atol=1e-12)


def test_a_zero_becomes_less_than_any_value_seen_and_a_gap_disturbs_no_ratio():
    parts = rocks().iloc[:, 2:]
    whole = transformed(parts, "clr")
    parts.loc[0, "TiO2"], parts.loc[1, "SiO2"] = 0, np.nan
    ratios = transformed(parts, "clr")
    replaced = parts.SiO2[0] * np.exp(ratios[0, 7] - ratios[0, 0])
    assert 0.3 < replaced / parts.TiO2[1:].min() <= 0.65
    assert np.isnan(ratios[1, 0]) and np.abs(ratios[1, 1:] - whole[1, 1:]).max() < 0.05


def test_snv_and_msc_follow_their_definitions():
    table = curves(scatter=0.1)
    assert_allclose(transformed(table, "snv"), zscore(table, axis=1, ddof=1), atol=1e-12)
    slopes, offsets = np.polyfit(table.mean(), table.T, 1)
    assert_allclose(transformed(table, "msc"), (table - offsets[:, None]) / slopes[:, None], atol=1e-10)


@pytest.mark.parametrize("direction", [1, -1])
def test_derivatives_are_those_of_scipy(direction):
    table = curves()
    expected = savgol_filter(table, 11, 2, deriv=1, delta=7)
    assert_allclose(transformed(table.iloc[:, ::direction], "derivative"), expected[:, ::direction], atol=1e-12)


def test_a_parabola_has_its_exact_slope_on_an_uneven_axis_with_a_region_cut_out():
    rng = np.random.default_rng(0)
    axis = (np.cumsum(rng.uniform(1, 2, 80)) + 100 * (np.arange(80) >= 50)).round(2)
    bends, jump = rng.normal(size=(6, 1)), 999 * (np.arange(80) >= 50)
    table = pd.DataFrame(bends * axis**2 + jump, columns=list(map(str, axis)))
    assert_allclose(transformed(table, "derivative"), 2 * bends * axis, rtol=1e-8)


@pytest.mark.parametrize("name", ["snv", "msc", "derivative"])
@pytest.mark.slow
def test_a_gap_in_a_spectrum_does_not_spread(name):
    table = curves(scatter=0.1)
    whole = transformed(table, name)
    table.iloc[3, 70] = whole[3, 70] = np.nan
    assert_allclose(transformed(table, name), whole, atol=1e-3)


@pytest.mark.parametrize(
    ("names", "positions"),
    [
        (["id", "X900", "X902.5"], [900, 902.5]),
        (["NIR.900 nm", "NIR.902 nm"], [900, 902]),
        (["4000 cm-1", "3998 cm-1"], [4000, 3998]),
        (["900,5", "901,25"], [900.5, 901.25]),
        (["998", "1,000"], [998, 1000]),
        (["-0.5", "0.5"], [-0.5, 0.5]),
        (["wl-900", "wl-902"], [900, 902]),
        (["9.0e+02", "9.1e+02"], [900, 910]),
    ],
)
def test_positions_are_read_from_names(names, positions):
    assert find_axis(names).positions.tolist() == positions


def test_bad_input_is_named():
    parts = rocks().iloc[:, 2:]
    with pytest.raises(ReportgenError, match="negative values in 'MgO'"):
        transformed(parts.assign(MgO=parts.MgO - 2), "clr")
    with pytest.raises(ReportgenError, match="but not 'protein'"):
        transformed(spectra(), "derivative")
    with pytest.raises(ReportgenError, match="mean above 1"):
        transformed(parts / 100, "vst")


@pytest.mark.parametrize("name", ["depth", "clr", "snv", "msc"])
def test_a_row_of_zeros_is_left_out_and_gets_no_scores(name):
    table = curves()
    table.iloc[4] = 0
    analysis = analyze(table, kind="plain", transform=name)
    assert len(analysis.scores) == 49
    assert analysis.project(table)["PC1"].isna().tolist() == [row == 4 for row in range(50)]


RECIPES = [
    (lambda: taxon_counts().iloc[:, 2:150], ["depth", "vst"], ["Anders"]),
    (lambda: taxon_counts().iloc[:, 2:150], ["depth", "clr"], ["Aitchison", "Martín"]),
    (lambda: rocks().iloc[:, 2:], ["clr"], ["Aitchison"]),
    (lambda: curves(scatter=0.1), ["snv", "derivative", "derivative"], ["Barnes", "Savitzky"]),
    (lambda: curves(scatter=0.1) - 0.5, ["msc"], ["Geladi"]),
]


@pytest.mark.parametrize(("make", "names", "cited"), RECIPES)
@pytest.mark.slow
def test_steps_are_stored_cited_and_replayed_in_chunks(make, names, cited, tmp_path, monkeypatch):
    table, options = make(), {"kind": "plain", "transform": names, "scale": "none", "components": 2}
    whole = analyze(table, **options)
    whole.save(tmp_path / "result.json")
    methods = words(whole, "methods")
    assert [
        name for name in ("Aitchison", "Anders", "Barnes", "Geladi", "Martín", "Savitzky") if name in methods
    ] == cited
    few = table.iloc[5:8, ::-1]
    assert_allclose(project(tmp_path / "result.json", few), whole.scores[5:8], atol=1e-9)

    monkeypatch.setattr("reportgen.reading.raw.CHUNK_CELLS", 1)
    monkeypatch.setattr("reportgen.reading.raw._LEAST_CHUNK_ROWS", 7)
    pieces = [table[start : start + 7] for start in range(0, len(table), 7)]
    chunked = analyze(iter(pieces), **options)
    assert len(chunked._model.prepared.table.store.starts) > 3
    assert_allclose(chunked.scores, whole.scores, atol=1e-8)
    assert_allclose(project(tmp_path / "result.json", iter(pieces)), whole.scores, atol=1e-9)
