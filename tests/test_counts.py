"""Counts of genes and taxa."""

import numpy as np
import pandas as pd
import pytest
from lab_tables import gene_counts, taxon_counts
from numpy.testing import assert_allclose
from tables import words

from reportgen import analyze
from reportgen.kinds.feature_names import by_names


@pytest.fixture
def sheet(saved):
    return saved(gene_counts()[1].to_csv(index=False), "samples.csv")


def settings(table, **options):
    return analyze(table, **options).findings.settings


def steps(analysis):
    return [step.name for step in analysis.findings.settings.steps]


@pytest.mark.slow
def test_genes_in_rows_give_the_treatment_and_then_the_batch(sheet):
    analysis = analyze(gene_counts()[0], metadata=sheet)
    assert steps(analysis) == ["depth", "vst"] and analysis.findings.settings.scale == "none"
    first_page = words(analysis, "findings")
    assert "Samples differ most by treatment." in first_page and "Samples also differ by batch." in first_page
    assert "recognised as counts of genes" in first_page
    assert all(int(lead.name[1:]) < 200 for lead in analysis.findings.leads(0).all)


@pytest.mark.slow
def test_the_traits_table_has_each_share(sheet):
    table, samples = gene_counts()
    analysis = analyze(table, metadata=sheet)
    scores = analysis.scores.iloc[:, :5]
    for name, trait in (("treatment 2", samples.treatment == "drug"), ("depth –", np.log(table.iloc[:, 1:].sum()))):
        shares = [f"{np.corrcoef(trait, scores[column])[0, 1] ** 2:.2f}" for column in scores]
        assert f"{name} {' '.join(shares)}" in words(analysis, "traits").replace("*", "")


@pytest.mark.slow
def test_the_heat_map_has_the_heaviest_genes_in_the_order_of_the_scores():
    analysis = analyze(gene_counts()[0])
    heat, weights = analysis.document.sections["features"].figures["features"], analysis.weights["PC1"]
    size = heat.blocks[0][1]
    assert set(heat.features[:size]) == set(weights.abs().nlargest(size).index)
    assert heat.samples == analysis.scores["PC1"].sort_values().index.tolist()
    assert heat.values[0, 0] < 0 < heat.values[0, -1]


def with_summary_rows(table):
    summary = pd.DataFrame(np.random.default_rng(0).integers(1e5, 1e7, (3, 12)), columns=table.columns[1:])
    return pd.concat([table, summary.assign(gene=["__no_feature", "__ambiguous", "__too_low_aQual"])])


def as_feature_counts(table):
    starts = np.random.default_rng(0).integers(1e4, 1e8, len(table))
    exons = np.resize([1, 1, 2, 5], len(table))
    about = {
        name: [";".join([str(value)] * count) for value, count in zip(values, exons, strict=True)]
        for name, values in {"Chr": starts % 9, "Start": starts, "End": starts + 99, "Strand": "+" * len(table)}.items()
    }
    return pd.DataFrame({"Geneid": table.gene, **about, "Length": starts % 5000 + 80}).join(table.iloc[:, 1:])


def samples_in_rows(table):
    return table.set_index("gene").T.add_prefix("gene_").rename(columns=lambda name: name.replace("G", ""))


@pytest.mark.parametrize("saved_as", [with_summary_rows, as_feature_counts, samples_in_rows])
@pytest.mark.slow
def test_each_layout_gives_the_same_result(saved_as, saved):
    table = gene_counts()[0]
    path = saved(saved_as(table).to_csv(sep="\t", index=saved_as is samples_in_rows), "counts.txt")
    assert_allclose(analyze(path).eigenvalues, analyze(table).eigenvalues)


@pytest.mark.slow
def test_sparse_taxa_get_log_ratios_that_are_free_of_depth():
    table = taxon_counts()
    table.insert(2, "age", np.random.default_rng(1).integers(20, 70, 40))
    analysis = analyze(table)
    assert steps(analysis) == ["depth", "clr"] and analysis.findings.account.named("supplementary") == ["age"]
    assert "Samples differ most by soil." in words(analysis, "findings")
    assert "may be technical" not in words(analysis, "findings")


@pytest.mark.slow
def test_a_component_that_follows_depth_is_called_technical():
    analysis = analyze(gene_counts()[0], transform="vst")
    depth = np.log(gene_counts()[0].iloc[:, 1:].sum())
    r = np.corrcoef(depth, analysis.scores["PC1"])[0, 1]
    assert f"PC1 also goes with sequencing depth (r = {r:.2f})" in words(analysis, "findings")


@pytest.mark.slow
def test_a_failed_sample_is_named():
    table = gene_counts()[0]
    assert "S03 has under 10% of the median depth" in words(table.assign(S03=table.S03 // 50), "depth")


@pytest.mark.slow
def test_counts_without_telling_names_or_whole_values_get_a_hint():
    table = gene_counts()[0]
    for doubtful in (table.rename(columns={"gene": "word"}), table.set_index("gene") * 0.37):
        found = settings(doubtful)
        assert (found.kind, found.perhaps) == ("plain", "counts")
        assert len(analyze(doubtful, kind="counts").scores) == 12


def test_many_samples_of_fewer_unnamed_features_are_not_turned():
    counts = np.random.default_rng(0).poisson(np.geomspace(2, 3000, 40), (120, 40))
    assert len(analyze(pd.DataFrame(counts).add_prefix("sp "), kind="counts").scores) == 120


@pytest.mark.parametrize(
    ("pattern", "named"),
    [
        ("06100{}P14Rik", "genes"),
        ("AC0040{}.1", "genes"),
        ("Slc{}a1", "genes"),
        ("Gm100{}", "genes"),
        ("ASV_{}", "taxa"),
        ("k__Bacteria;g__{}", "taxa"),
        ("Prevotella_{}", "taxa"),
        ("SKU100{}", None),
        ("Store {}", None),
    ],
)
def test_names_of_features(pattern, named):
    assert by_names([pattern.format(number) for number in range(10, 60)]) == named


@pytest.mark.slow
def test_logged_values_and_genotypes_are_no_counts():
    table = gene_counts()[0].set_index("gene")
    for other in (np.log2(table + 1), table % 3):
        assert "counts" not in (settings(other).kind, settings(other).perhaps)


@pytest.mark.slow
def test_an_anonymous_report_has_no_depth_or_count_of_a_sample(sheet):
    table = gene_counts()[0]
    own = ["S01", *(f"{total:,}" for total in table.iloc[:, 1:].sum().agg(["min", "max"]))]
    assert all(text in analyze(table).to_html() for text in own)
    analysis = analyze(table, metadata=sheet, anonymous=True, group="treatment")
    assert not any(text in words(analysis) for text in own)
    sections = analysis.document.sections
    assert "features" not in sections and not sections["depth"].figures and "treatment" in words(analysis, "traits")


@pytest.mark.slow
def test_airway(fields):
    analysis = analyze(fields / "airway_counts.csv.gz", metadata=fields / "airway_metadata.csv")
    factors = analysis.findings.result.individuals.of_kind().factors
    assert_allclose(factors, [1.019380, 0.900565, 1.178424, 0.670985, 1.173198, 1.392936, 0.918003, 0.950439], 1e-6)
    assert analysis.explained[0] == pytest.approx(0.27, abs=0.005)
    first_page = words(analysis, "findings")
    assert "differ most by dex" in first_page and "87%" in first_page and "celltype accounts for 98%" in first_page
    assert not analysis.findings.account.cautions


@pytest.mark.slow
def test_a_component_that_is_told_alone_is_compared_alone(fields):
    """Left as they stand, these counts give depth as PC1, although PC1 to PC4 together still span the treatment."""
    analysis = analyze(fields / "airway_counts.csv.gz", metadata=fields / "airway_metadata.csv")
    plain = next(check for check in analysis.findings.robustness if check.kind == "plain")
    assert "PC1" in plain.affected
