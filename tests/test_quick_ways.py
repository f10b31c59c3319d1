"""Each quick way gives what the long way does."""

import weakref

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from reportgen import analyze
from reportgen.options import Options
from reportgen.pca.count import null_eigenvalues
from reportgen.pca.fit.impute import Imputer
from reportgen.pca.rotation import varimax_oblimin
from reportgen.reading.files import read_file
from reportgen.reading.parts import merging
from reportgen.reading.parts.part import Part


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "weighted"), [(302, False), (302, True), (3000, True)])
def test_the_law_of_unrelated_categories_is_that_of_simulated_ones(rows, weighted):
    rng, blocks, variances = np.random.default_rng(0), [], []
    for levels in rng.integers(6, 12, 42):
        shares = rng.dirichlet(np.full(levels, 3.0))
        sd = np.sqrt(shares * (1 - shares))
        blocks.append((np.diag(shares) - np.outer(shares, shares)) / np.outer(sd, sd))
        variances += list(1 - shares if weighted else np.ones(levels))
    variances = np.array([1.0] * 10 + variances)
    drawn = null_eigenvalues.simulated(blocks, variances, rows, 40, rng)
    law, holds = null_eigenvalues.marchenko_pastur(blocks, variances, rows)
    assert holds
    assert_allclose(law.limit(0.95)[:100], drawn.limit(0.95)[:100], rtol=0.015)
    assert np.median(law.sd[:100] / drawn.sd[:100]) == pytest.approx(1, abs=0.25)


@pytest.mark.slow
@pytest.mark.parametrize("largest", [[3], [2.2] * 3, [3] * 8])
def test_where_the_law_does_not_hold_it_errs_upwards(largest):
    variances = np.append(largest, np.ones(200))
    law, holds = null_eigenvalues.marchenko_pastur([], variances, 200)
    drawn = null_eigenvalues.simulated([], variances, 200, 60, np.random.default_rng(0))
    assert not holds
    assert (law.limit(0.99)[:50] > drawn.limit(0.95)[:50]).all()


@pytest.mark.slow
def test_oblimin_settles_among_components_of_noise(monkeypatch):
    rng = np.random.default_rng(0)
    table = np.repeat(rng.normal(size=(500, 5)), 20, axis=1) + 1.3 * rng.normal(size=(500, 100))
    values, vectors = np.linalg.eigh(np.corrcoef(table.T))
    loadings = (vectors * np.sqrt(values))[:, -25:]
    monkeypatch.setattr(varimax_oblimin, "_MOST_STEPS", 250)
    turn = varimax_oblimin.oblimin_turn(loadings)
    # At a minimum, this matrix is diagonal (Jennrich and Sampson 1966).
    pattern = loadings @ np.linalg.inv(turn).T
    slope = pattern.T @ (pattern * (pattern**2 @ (1 - np.eye(25)))) @ np.linalg.inv(turn.T @ turn)
    assert np.abs(slope - np.diag(np.diag(slope))).max() < 1e-4


ODD_PARTS = {
    "none": "g;1.5;2.5;3\nh;NA;4.5;5",
    "units": ";kg;cm;s\ng;1.5;2.5;3\nh;2.5;4.5;5\n",
    "footnote": "g;1.5;2.5;3\nh;2.5;4.5;5\nprovisional figures;;;\n",
    "commas": "g;1,5;2,5;1.234\nh;2,5;4,5;5\n",
    "blank": "g;1.5;2.5;3\n\nh;2.5;4.5;5\n",
    "header only": "",
}


@pytest.mark.slow
@pytest.mark.parametrize("odd", ODD_PARTS)
def test_small_parts_read_together_as_they_do_apart(odd, tmp_path, monkeypatch):
    for number in range(5):
        body = ODD_PARTS[odd] if number == 2 else f"a{number};{number}.25;7.5;1.5\nb{number};3.5;{number}.75;9\n"
        (tmp_path / f"{number}.csv").write_text(f"name;x;y;z\n{body}")
    with monkeypatch.context() as patch:
        if odd in ("none", "header only"):
            patch.delattr(Part, "read")
        together = read_file(tmp_path, Options())
    monkeypatch.setattr(merging, "read_as_one", lambda *_: None)
    apart = read_file(tmp_path, Options())
    assert_array_equal(together.head.numbers, apart.head.numbers)
    assert_array_equal(together.head.row_numbers, apart.head.row_numbers)
    assert together.head.text(0).to_list() == apart.head.text(0).to_list()
    assert repr(together.notes) == repr(apart.notes)
    assert together.text_cells.strays == apart.text_cells.strays


@pytest.mark.slow
@pytest.mark.parametrize("shuffled", [False, True])
def test_each_dask_partition_is_made_once_and_soon_let_go(shuffled):
    dd = pytest.importorskip("dask.dataframe")
    made, alive = [], []

    def partition(seed):
        rows = pd.DataFrame(np.random.default_rng(seed).normal(size=(20, 3)), columns=list("abc"))
        made.append(weakref.ref(rows))
        alive.append(sum(each() is not None for each in made))
        return rows

    frame = dd.from_map(partition, range(12), meta=dict.fromkeys("abc", float), enforce_metadata=False)
    analysis = analyze(frame.shuffle("a", shuffle_method="tasks") if shuffled else frame)
    assert len(made) == 12
    assert shuffled or max(alive) <= 3
    whole = pd.concat(map(partition, range(12)))
    assert_allclose(analysis.eigenvalues, np.linalg.eigvalsh(whole.corr())[::-1])


def test_rows_that_share_their_gaps_are_filled_as_each_is_alone():
    rng = np.random.default_rng(0)
    values, vectors = rng.normal(size=(200, 20)), np.linalg.qr(rng.normal(size=(20, 8)))[0]
    values[rng.random((3, 20))[rng.integers(0, 3, 200)] < 0.3] = np.nan
    imputer = Imputer(np.zeros(20), np.ones(20), vectors, np.linspace(0.9, 0.3, 8), np.full(20, -9), np.full(20, 9))
    alone = np.vstack([imputer.fill(row[None].copy()) for row in values])
    assert_allclose(imputer.fill(values), alone, atol=1e-12)
