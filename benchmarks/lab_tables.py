"""Generated counts, spectra and compositions with a known structure, for the tests and the pictures in docs/kinds/.

python benchmarks/lab_tables.py FOLDER
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd


def gene_counts(genes: int = 2000, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Genes in rows, and a sheet of the 12 samples. The treatment changes the first tenth, and the batch the second."""
    rng = np.random.default_rng(seed)
    treated, batch, tenth = np.arange(12) % 2, np.arange(12) // 6, np.arange(genes) * 10 // genes
    logs = rng.normal(3.5, 2.3, (genes, 1))
    logs = logs + np.outer(rng.normal(0, 1.3, genes) * (tenth == 0), treated)
    logs += np.outer(rng.normal(0, 0.8, genes) * (tenth == 1), batch)
    counts = rng.poisson(np.exp(logs) * rng.gamma(25, 1 / 25, logs.shape) * np.exp(rng.normal(0, 0.4, 12)))
    samples = [f"S{number:02}" for number in range(1, 13)]
    table = pd.DataFrame(counts, columns=samples)
    table.insert(0, "gene", [f"G{number:04}" for number in range(genes)])
    traits = {"treatment": np.where(treated, "drug", "control"), "batch": np.where(batch, "June", "March")}
    return table, pd.DataFrame({"sample": samples, **traits})


def taxon_counts(seed: int = 0) -> pd.DataFrame:
    """40 samples in rows, from two soils, sequenced to very different depths."""
    rng = np.random.default_rng(seed)
    clay = np.arange(40) % 2
    logs = rng.normal(0, 2.5, 400) + rng.normal(0, 1, (40, 400))
    logs += np.outer(clay, rng.normal(0, 2, 400) * (np.arange(400) < 100))
    shares = np.exp(logs) / np.exp(logs).sum(axis=1, keepdims=True)
    counts = rng.poisson(shares * np.exp(rng.normal(8.5, 0.7, (40, 1))))
    about = pd.DataFrame({"sample": [f"S{row:02}" for row in range(40)], "soil": np.where(clay, "clay", "sand")})
    return about.join(pd.DataFrame(counts, columns=[f"OTU_{number}" for number in range(1, 401)]))


def spectra(rows: int = 50, scatter: float = 0.0, seed: int = 0) -> pd.DataFrame:
    """Water absorbs at 1,450 and 1,940 nm, and protein, which displaces starch at 2,100, at 2,180."""
    rng = np.random.default_rng(seed)
    axis = np.arange(1100, 2500, 7)

    def band(centre: float, width: float) -> np.ndarray:
        return np.exp(-(((axis - centre) / width) ** 2) / 2)

    water, protein = rng.normal(12, 2, rows), rng.normal(11, 1, rows)
    curves = 0.2 + (axis - 1100) / 3500 + 0.25 * band(2100, 25) + 0.1 * band(1200, 30)
    curves = curves + 0.015 * np.outer(water, 0.7 * band(1450, 30) + band(1940, 30))
    curves += 0.012 * np.outer(protein, band(2180, 22) - 0.7 * band(2100, 25))
    curves = curves * rng.normal(1, scatter, (rows, 1)) + rng.normal(0, scatter, (rows, 1))
    curves += rng.normal(0, 0.0007, curves.shape)
    about = pd.DataFrame({"sample": [f"W{row:02}" for row in range(rows)], "protein": protein.round(1)})
    return about.join(pd.DataFrame(curves.round(5), columns=[f"{position} nm" for position in axis]))


def rocks(rows: int = 60, seed: int = 0) -> pd.DataFrame:
    """Oxides in percent, to two decimals. From basalt to rhyolite, K2O rises as MgO falls."""
    rng = np.random.default_rng(seed)
    evolved, altered = rng.normal(0, 1, rows), rng.normal(0, 1, rows)
    oxides = ["SiO2", "Al2O3", "FeO", "MgO", "CaO", "Na2O", "K2O", "TiO2"]
    logs = np.log([60, 16, 6, 3, 5, 3.5, 2, 0.8]) + rng.normal(0, 0.06, (rows, 8))
    logs += np.outer(evolved, [0.15, 0, -0.3, -0.8, -0.4, 0.2, 0.6, -0.3])
    logs += np.outer(altered, [0, 0, 0, 0, 0, -0.3, 0, 0.25])
    percent = 100 * np.exp(logs) / np.exp(logs).sum(axis=1, keepdims=True)
    kinds = np.array(["basalt", "andesite", "rhyolite"])[np.digitize(evolved, [-0.5, 0.6])]
    about = pd.DataFrame({"sample": [f"R{row:02}" for row in range(rows)], "rock": kinds})
    return about.join(pd.DataFrame(percent.round(2), columns=oxides))


if __name__ == "__main__":
    counts, samples = gene_counts()
    tables = {"counts": counts, "samples": samples, "taxa": taxon_counts(), "wheat": spectra(), "rocks": rocks()}
    for name, table in tables.items():
        table.to_csv(Path(sys.argv[1]) / f"{name}.csv", index=False)
