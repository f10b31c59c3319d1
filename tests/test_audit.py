"""A sample of the audit in benchmarks/audit.py, and proof that its checks notice a false report."""

import os
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from audit import invariance
from audit.checking import audit_report, audit_run
from audit.delivery import deliver
from audit.ledger import Ledger
from audit.runs import runs_of
from audit.variants import VARIANTS
from tables import factors, shops

pytestmark = pytest.mark.slow

OPTIONS = {"group": "district", "supplementary": "complaints", "clusters": 3, "rank": True, "rotate": "none"}
_NAME = r'<bdi class="name">[^<]*</bdi>'


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("audit") / "shops.csv"
    shops().rename_axis("name").to_csv(path)
    return path


@pytest.fixture(scope="module")
def delivery(path):
    found = deliver(path, OPTIONS)
    return replace(found, html=" ".join(found.html.split()))


def new_faults(path, delivery, doctored):
    return {fault.kind for fault in set(audit_report(path, doctored).faults) - set(audit_report(path, delivery).faults)}


@pytest.mark.parametrize(
    ("kind", "true", "false"),
    [
        ("direction", "goes with high values for", "goes with low values for"),
        (
            "tend to",
            r"tend to be (higher|lower) in",
            lambda said: f"tend to be {'lower' if 'h' in said[1] else 'higher'} in",
        ),
        ("group direction", rf"separates ({_NAME}) \(high\) from ({_NAME})", r"separates \2 (high) from \1"),
        ("group share", r"accounts for \d+%", "accounts for 11%"),
        ("named row", r"at either end of PC1", "at either end of PC2"),
        ("correlation", r"one here is −?0\.\d+", "one here is 0.11"),
        ("silhouette", r"silhouette width is 0\.\d+", "silhouette width is 0.91"),
        ("cluster profile", r"(</bdi>: )(−?[\d.,]+ \()", r"\g<1>9,999 ("),
        ("index direction", "It rises most with", "It falls most with"),
        ("eigenvalue", r"<strong>We recommend", "PC1 has an eigenvalue of 1.234, they say. <strong>We recommend"),
        ("share", r"PC2 holds \d+%", "PC2 holds 3%"),
        ("refit", r"\(agreement [\d.]+", "(agreement 0.07"),
    ],
)
def test_a_doctored_sentence_is_caught(path, delivery, kind, true, false):
    html, count = re.subn(true, false, delivery.html)
    assert count
    assert kind in new_faults(path, delivery, replace(delivery, html=html))


def test_scores_that_were_turned_behind_the_page_are_caught(path, delivery):
    turned = replace(delivery, scores=-delivery.scores)
    assert new_faults(path, delivery, turned) >= {"direction", "named row", "group direction", "explorer", "index"}


def test_scrambled_clusters_are_caught(path, delivery):
    scrambled = replace(delivery, clusters=delivery.clusters.where(np.arange(len(delivery.clusters)) % 3 > 0, 1))
    assert new_faults(path, delivery, scrambled) >= {"silhouette", "cluster size", "cluster profile", "cluster members"}


def test_reversed_ranks_are_caught(path, delivery):
    ranking = delivery.ranking.assign(rank=len(delivery.ranking) + 1 - delivery.ranking["rank"])
    assert "rank" in new_faults(path, delivery, replace(delivery, ranking=ranking))


def test_a_finding_that_passes_over_its_strongest_variable_is_caught(path, delivery):
    ties = shops()[delivery.variables].corrwith(delivery.scores["PC1"]).abs()
    strong = "|".join(ties.index[ties > ties.max() - 0.05])
    html = re.sub(rf'(?<=class="name">)({strong})(?=<)', ties.idxmin(), delivery.html)
    assert "strongest first" in new_faults(path, delivery, replace(delivery, html=html))


def test_maps_of_unrotated_components_in_a_rotated_report_are_caught(path):
    rotated = deliver(path, {"rotate": "varimax"})
    html = rotated.html.replace('<section id="maps">', '<section id="maps"><p>This is PC1.</p>')
    faults = audit_report(path, replace(rotated, html=html)).faults
    assert any(fault.kind == "one set" and "maps" in fault.message for fault in faults)


def test_a_firm_finding_that_changes_is_caught(delivery):
    for html, is_fault in ((delivery.html, False), (delivery.html.replace("Firm:", "Tentative:", 1), True)):
        ledger = Ledger()
        invariance.check("shuffled", delivery, replace(delivery, html=html), ledger)
        assert ledger.checked
        assert bool(ledger.faults) == is_fault


def assert_true(path, **how_many):
    """Returns how many statements of each kind were checked."""
    checked, faults = Counter(), []
    for run in runs_of(path, **how_many):
        ledger = audit_run(path, run)
        checked += ledger.checked
        faults += [(run.command, *fault) for fault in ledger.faults]
    assert not faults
    return checked


def test_reports_of_a_made_up_table_are_true(path):
    checked = assert_true(path, pairs=4, changes=5)
    assert {f"invariance: {variant}" for variant in VARIANTS} <= checked.keys()


def test_every_kind_of_statement_is_found_on_the_page(path, delivery):
    assert audit_report(path, delivery).checked.keys() >= {
        *("direction", "tend to", "strongest first", "loading", "named row", "row's value", "few rows"),
        *("group share", "group direction", "group mean", "supplementary", "correlation", "correlation_matrix"),
        *("cluster size", "cluster profile", "silhouette", "rank", "index", "index direction", "fifth's average"),
        *("eigenvalue", "share", "explorer", "refit"),
    }


@pytest.mark.parametrize("name", ["crabs.csv", "holzinger.csv", "eustocks.csv"])
def test_reports_of_a_field_s_table_are_true(fields, name):
    assert assert_true(fields / name)["correlation"]


@pytest.mark.parametrize(
    "name", ["AER.Affairs", "AER.Guns", "COUNT.medpar", "COUNT.nuts", "folio.cities", "Stat2Data.InsuranceVote"]
)
def test_reports_of_the_corpus_are_true(name):
    path = Path(os.environ.get("REPORTGEN_TEST_CORPUS", "unset"), "tables", f"{name}.csv.gz")
    if not path.is_file():
        pytest.skip("REPORTGEN_TEST_CORPUS does not name the corpus of real tables, which are not ours to ship")
    assert assert_true(path)["correlation"]


def test_scores_that_rest_on_many_gaps_are_told_apart_from_the_estimated_correlations(tmp_path):
    table = factors(300, (6,)).rename(index="Shop {}".format)
    # The first variable is known only where it is near its mean, so its observed correlations are weak.
    table.iloc[table.iloc[:, 0].abs().rank() > 170, 0] = np.nan
    table.rename_axis("name").to_csv(path := tmp_path / "gaps.csv")
    delivery = deliver(path, {"rotate": "none"})
    assert not audit_report(path, delivery).faults
    html = re.sub(r"correlations\s+that\s+differ by up to", "", delivery.html)
    assert "loading" in new_faults(path, delivery, replace(delivery, html=html))
