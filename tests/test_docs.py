"""The examples in the docs run, and the reference leaves nothing out."""

import dataclasses
import json
import re
import shlex
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from tables import ROOT, towns

import reportgen
from reportgen.host.plugins import HOOKS
from reportgen.options import DECLARED, flag
from reportgen.wording.templating import environment


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def run_examples(name, cli, saved):
    """Save each block that starts with a file name, run each console block, and expect each text block from it."""
    for language, block in re.findall(r"(?s)```(\w+)\n(.*?)```", page(name)):
        if language == "console":
            for line in block.splitlines():
                output = cli(*shlex.split(line)[1:])
                assert "Warning" not in output
        elif language == "text":
            assert all(line in output for line in block.splitlines())
        else:
            saved(block, re.match(r"\{?# (\S+)", block)[1])


def report(tmp_path, name):
    return (tmp_path / "reports" / f"{name}.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_plugin_examples(cli, saved, tmp_path):
    table = towns()
    saved(table.to_csv(index=False), "wines.csv")
    saved(table.drop(columns="town").to_string(index=False), "wines.fwf")
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        table.to_sql("towns", database, index=False)
    counts = np.random.default_rng(0).poisson([[9, 6, 1, 0.5, 2], [1, 0.5, 7, 4, 2]] * 20)
    species = ["Rana temporaria", "Bufo bufo", "Lissotriton vulgaris", "Hyla arborea", "Natrix natrix"]
    ponds = pd.DataFrame(counts, pd.Index([f"Pond {number}" for number in range(40)], name="pond"), species)
    saved(ponds[:30].to_csv(), "ponds.csv")
    saved(ponds[30:].to_csv(), "more_ponds.csv")
    run_examples("plugins.md", cli, saved)
    roots = np.sqrt(counts / counts.sum(axis=1, keepdims=True))
    first = np.linalg.eigh(np.cov(roots[:30].T))[1][:, -1]
    expected = (roots[30:] - roots[:30].mean(axis=0)) @ first
    assert_allclose(pd.read_csv(tmp_path / "more_scores.csv").PC1.abs(), abs(expected), rtol=1e-5)
    assert "hellinger.py" in cli("project", "ponds.json", "more_ponds.csv", "-o", "lost.csv", status=1)
    for text in ("counts of species at sites", "The commonest species", "square root of its share", "Oecologia"):
        assert text in report(tmp_path, "ponds")
    with closing(sqlite3.connect(tmp_path / "reports/states.sqlite")) as database:
        assert database.execute("SELECT COUNT(*) FROM scores").fetchone() == (50,)
    listed = cli("list", "--plugins-dir", "ecology", "--plugins-dir", "writers")
    assert all(re.search(rf"(?m)^  {name} .*\.py$", listed) for name in ("community", "hellinger", "sqlite"))
    assert "24 towns" in report(tmp_path, "shop") and "wines.fwf" in report(tmp_path, "wines")
    assert re.search(r"(?s)<h2>The spread of PC1.*<svg.*>Rows</text>.*<table", report(tmp_path, "states"))


@pytest.mark.slow
def test_the_walk_through(cli, saved, tmp_path):
    saved(page("shops.csv"), "shops.csv")
    run_examples("your-table.md", cli, saved)
    assert all(text in report(tmp_path, "shops") for text in ("How our shops differ", "Revenue (€m)", "Express"))


@pytest.mark.slow
def test_the_template_examples(cli, saved, tmp_path):
    (tmp_path / "brand").mkdir()
    Image.new("RGB", (40, 40), "teal").save(tmp_path / "brand/logo.png")
    run_examples("reports.md", cli, saved)
    assert 'alt="Our logo"' in report(tmp_path, "states") and "checked all 50 states" in report(tmp_path, "states")


@pytest.mark.slow
def test_the_python_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"(?s)```python\n(.*?)```", page("python.md"))[1], {})
    assert (tmp_path / "senate.html").exists()


def test_the_documented_context_and_filters_exist():
    findings = reportgen.analyze("states").findings
    for names, meaning in re.findall(r"(?m)^\| (`report\..*?) \| (.*) \|$", page("reports.md")):
        for name in re.findall(r"`report\.(\w+)`", names):
            value = getattr(findings, name)
            assert all(
                hasattr(value[0] if isinstance(value, list) else value, each)
                for each in re.findall(r"`(\w+)`", meaning)
            )
    examples = re.findall(r"(?m)^\| `\w+` \| `(.*)` \| (.*) \|$", page("reports.md"))
    assert len(examples) == 5
    for expression, expected in examples:
        assert environment().from_string("{{ " + expression.replace("\\", "") + " }}").render() == expected


def test_every_option_hook_field_and_key_is_documented(tmp_path):
    analysis = reportgen.analyze("states")
    stored = json.loads(analysis.save(tmp_path / "r.json").read_text())
    declared = (reportgen.Dataset, reportgen.Section, reportgen.Kind, reportgen.Transform)
    fields = [field.name for kind in declared for field in dataclasses.fields(kind)]
    expected = {
        "usage.md": [flag(f"no_{name}" if name in ("center", "header") else name) for name in DECLARED],
        "plugins.md": [*HOOKS, *fields],
        "python.md": [
            name
            for name in dir(analysis)
            if not name.startswith("_") and name not in ("write", "document", "loaded", "outlier_positions")
        ],
        "results.md": [*stored, *stored["projection"]],
        "reports.md": [path.name.split(".")[0] for path in (ROOT / "templates/sections").iterdir()],
    }
    assert [(name, item) for name, items in expected.items() for item in items if f"`{item}" not in page(name)] == []


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda path: path.name
)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\(([^)#]+)", path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []
