"""Spectra."""

import re

import numpy as np
import pandas as pd
import pytest
from lab_tables import spectra
from numpy.testing import assert_allclose
from tables import words

from reportgen import analyze
from reportgen.kinds.spectra.bands import find_bands

NO_CUTS = np.empty(0, int)


def ends_of(name):
    return [float(number.replace(",", "")) for number in re.findall(r"[\d,]+", name)]


@pytest.mark.slow
def test_spectra_are_centred_unscaled_and_read_by_the_planted_bands():
    table = spectra()
    analysis = analyze(table)
    assert_allclose(analysis.eigenvalues[:3], np.linalg.eigvalsh(table.iloc[:, 2:].cov())[::-1][:3])
    assert analysis.findings.account.named("supplementary") == ["protein"]
    water, protein = analysis.findings.leads(0), analysis.findings.leads(1)
    assert not water.low
    for lead, centre in zip([*water.high, *protein.high, *protein.low], (1940, 1450, 2180, 2100), strict=True):
        low, high = ends_of(lead.name)
        assert centre - 50 < low < centre < high < centre + 50
    assert f"differ most in the signal at {water.high[0].name} and" in words(analysis, "findings")


@pytest.mark.slow
def test_no_single_channel_is_named_outside_the_appendix():
    table = spectra()
    table.iloc[7, 30:45] += 0.05
    analysis = analyze(table, clusters=2)
    assert "1,29" in words(analysis, "unusual") and " nm" in words(analysis, "clusters")
    assert not re.search(
        r"\b\d{4} nm", re.sub(r'(?s)<section id="details">.*?</section>|<script.*?</script>', "", analysis.to_html())
    )
    assert not {"correlations", "lesson"} & analysis.document.sections.keys()


@pytest.mark.parametrize("heading", ["Wavelength (nm)", ""])
@pytest.mark.slow
def test_spectra_in_columns_give_the_same_result(heading, saved):
    table = spectra().set_index("sample").drop(columns="protein")
    turned = table.rename(columns=lambda name: name[:4]).T[::-1].rename_axis(heading)
    analysis = analyze(saved(turned.to_csv()))
    assert_allclose(analysis.eigenvalues, analyze(table).eigenvalues, atol=1e-15)
    assert analysis.findings.leads(0).high[0].name.endswith(" nm") == bool(heading)


@pytest.mark.slow
def test_baseline_is_called_so_until_it_is_corrected(cli, saved):
    path = saved(spectra(scatter=0.1).to_csv(index=False))
    assert "PC1 is little but baseline" in words(path, "meaning")
    assert "--transform snv" in cli("build", path, "-f", "json")
    assert "baseline" not in words(path, transform="msc") + words(spectra())


@pytest.mark.slow
def test_a_noisy_end_is_named_but_a_narrow_peak_is_not():
    rng, noisy, peaked = np.random.default_rng(1), spectra(), spectra()
    noisy.iloc[:, -10:] += rng.normal(0, 0.05, (50, 10)) + rng.normal(0, 0.08, (50, 1))
    assert "They are noisy at 2,4" in words(noisy, "findings") and "instrument’s doing" in words(noisy, "findings")
    peaked.iloc[:, 80:85] += np.outer(rng.uniform(0, 1, 50), [0.1, 0.6, 1, 0.4, 0.1])
    assert analyze(peaked).findings.own is None and analyze(spectra()).findings.own is None


@pytest.mark.slow
def test_the_drawn_spectra_are_the_measured_and_the_fitted_ones():
    table = spectra(scatter=0.1).drop(columns=[f"{position} nm" for position in range(1380, 1520, 7)])
    figures = analyze(table, transform="snv").document.sections["spectra"].figures
    measured, treated = figures["spectra"].lines, figures["treated_spectra"].lines
    assert np.isnan(measured).sum(axis=1).tolist() == [1] * 50
    assert_allclose(np.sort(np.nansum(measured, axis=1)), np.sort(table.iloc[:, 2:].sum(axis=1)))
    assert_allclose(np.nanstd(treated, axis=1, ddof=1), 1)


@pytest.mark.slow
def test_an_anonymous_report_draws_only_the_mean():
    table = spectra()
    analysis = analyze(table, anonymous=True, transform="snv")
    [curves] = analysis.document.sections["spectra"].figures.values()
    assert_allclose(curves.lines, [table.iloc[:, 2:].mean()])
    assert "W0" not in words(analysis)


def test_a_band_stops_at_a_cut_and_survives_noise():
    curve = np.exp(-(((np.arange(900) - 400) / 40) ** 2)) + np.random.default_rng(0).normal(0, 0.08, 900)
    [band] = find_bands(curve, NO_CUTS)
    assert band.rises and abs(band.first - 362) < 6 and abs(band.last - 438) < 6
    assert sorted(each.first for each in find_bands(-curve, np.array([400]))) == [band.first, 400]


@pytest.mark.slow
def test_other_tables_with_numbers_for_names_stay_plain():
    rng = np.random.default_rng(0)
    walks = np.cumsum(rng.normal(size=(40, 120)), axis=1)
    for values, names in [
        (walks, range(1901, 2021)),
        (walks, range(120)),
        (walks, [f"day {number}" for number in range(5, 125)]),
        (rng.normal(size=(40, 120)), [f"{number} nm" for number in range(400, 520)]),
    ]:
        assert analyze(pd.DataFrame(values, columns=list(map(str, names)))).findings.settings.kind == "plain"


@pytest.mark.slow
def test_any_table_can_be_declared_spectra():
    assert "The spectra as measured, over 1–20" in words("food", kind="spectra")


@pytest.mark.slow
def test_gasoline(fields):
    analysis = analyze(fields / "gasoline.csv")
    assert_allclose(100 * analysis.explained[:4], [72.565, 11.338, 6.954, 4.600], atol=5e-4)
    assert re.search(r"1,200–1,224.*octane.* −?0\.72.*Firm: PC4", words(analysis, "findings"))
