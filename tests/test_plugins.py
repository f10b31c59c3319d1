"""The host, downloads, and the help for plugin authors."""

import os
import subprocess
import sys
from functools import partial

import pytest
from numpy.testing import assert_allclose
from tables import STATES, eigenvalues, towns

from reportgen import analyze

TABLE = repr(str(STATES))


def plugin(name="mine", table=TABLE, extra="", hook="reportgen_datasets", decorator="@hookimpl"):
    return f"from reportgen import *\n{decorator}\ndef {hook}():\n    return [Dataset({name!r}, {table}, {extra})]\n"


@pytest.mark.slow
def test_a_file_or_a_folder_loads_only_when_named(cli, saved):
    saved(plugin(), "mine.py")
    saved("raise SystemExit('ran')", "plugins/trap.py")
    assert "mine" not in cli("list") and "ran" not in cli("build", "mine.py", "-f", "json")
    assert "mine.py" in cli("list", "--plugins-dir", ".")
    assert "Wrote" in cli("build", "mine", "mine.py", "--plugins-dir", ".", "-f", "json")


def test_listing_loads_no_data(cli, saved):
    saved(plugin(table="lambda: 1 / 0"), "p/lazy.py")
    assert "Warning" not in cli("list", "--plugins-dir", "p")


@pytest.mark.slow
def test_broken_plugins_are_named_and_the_others_work(cli, saved):
    saved(plugin(), "p/good.py")
    saved("import not_a_module", "p/a.py")
    saved("def broken(:", "p/b.py")
    saved("import sys; sys.exit(3)", "p/c.py")
    saved("from reportgen import *\n@hookimpl\ndef reportgen_sections(analysis):\n    return analysis.nope", "p/d.py")
    saved("from reportgen import *\n@hookimpl\ndef reportgen_reader(suffix):\n    return 1 / 0", "p/e.py")
    output = cli("build", "mine", "--plugins-dir", "p")
    for cause in (
        "a.py: ModuleNotFoundError",
        "b.py: SyntaxError",
        "c.py: SystemExit",
        "d.py: AttributeError",
        "(e.py, line 4)",
    ):
        assert cause in output
    assert "Wrote" in output


def test_two_datasets_with_one_name(cli, saved):
    saved(plugin("food"), "p/rival.py")
    output = cli("build", "food", "states", "--plugins-dir", "p", "-f", "json", status=1)
    assert "bundled food.py and p/rival.py" in output and "states.json" in output


MISTAKES = {
    "Did you mean 'reportgen_datasets'?": plugin(hook="reportgen_dataset"),
    "Put @reportgen.hookimpl": plugin(decorator=""),
    "Did you mean 'region'?": plugin(extra="group='regoin'"),
    "Did you mean 'Alaska'?": plugin(extra="highlight=['Alasca']"),
    "Did you mean 'Income'?": plugin(extra="descriptions={'income': 'Dollars'}"),
    "Did you mean 'scale'?": plugin(extra="options={'scaling': 'none'}"),
    "not a colour": plugin(extra="colors={'West': 'url(x)'}"),
    "cannot name a dataset": plugin("../up"),
    "The table is a dict": plugin(table="lambda: {'a': [1]}"),
    "The table is a NoneType": plugin(table="lambda: None"),
    "without brackets": plugin(table="[1, 2]"),
    "ZeroDivisionError": plugin(table="lambda: (1 / 0 for _ in 'x')"),
    "returned a str": "from reportgen import *\n@hookimpl\ndef reportgen_datasets():\n    return 'mine'",
    "analysys": "from reportgen import *\n@hookimpl\ndef reportgen_sections(analysys):\n    pass",
    "implements no hook": "x = 1",
}


@pytest.mark.parametrize("fix", MISTAKES)
@pytest.mark.slow
def test_check_explains_each_mistake(fix, cli, saved, monkeypatch):
    monkeypatch.setattr("reportgen.cli.checking.FORMATS", (".json",))
    output = cli("check", saved(MISTAKES[fix], "mine.py").name, status=1)
    [error] = [line for line in output.splitlines() if line.startswith("Error")]
    assert fix in error and "mine.py" in error


@pytest.mark.slow
def test_a_new_plugin_spells_out_the_roles_and_works(cli, saved, tmp_path):
    table = towns().assign(id=range(24)).rename(columns={"rent": 'rent "net"\\[€]'})
    cli("new-plugin", "my-towns", "--from", saved(table.to_csv(index=False), "data/t.csv"), "--scale", "pareto")
    source = (tmp_path / "my-towns.py").read_text(encoding="utf-8")
    assert 'label="town"' in source and 'group=["coast"]' in source and '"id",  # Counts the rows.' in source
    assert_allclose(analyze("my-towns.py").eigenvalues, analyze(table, scale="pareto").eigenvalues)
    assert "already exists" in cli("new-plugin", "my-towns", status=1)
    cli("new-plugin", "blank")
    assert "builds as html, pdf, docx, xlsx, json, figures" in cli("check", "blank.py")


def test_a_new_plugin_reaches_a_table_on_another_drive(cli, saved, monkeypatch):
    def across_drives(path, start):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", across_drives)
        cli("new-plugin", "far", "--from", saved(towns().to_csv(index=False)))
    assert_allclose(analyze("far.py").eigenvalues, eigenvalues(towns()))


@pytest.mark.parametrize("shape", [["--transpose"], ["--label", "town", "--pivot", "variable", "value"]])
@pytest.mark.slow
def test_a_new_plugin_repeats_the_reshaping(shape, cli, saved):
    wide = towns().drop(columns="coast")
    table = wide.melt("town") if "--pivot" in shape else wide.set_index("town").T.reset_index()
    cli("new-plugin", "shaped", "--from", saved(table.to_csv(index=False)), *shape)
    assert_allclose(analyze("shaped.py").eigenvalues, eigenvalues(wide))


@pytest.mark.slow
def test_a_package_installs_with_pip_and_passes_its_own_test(cli, saved, tmp_path):
    cli("new-plugin", "towns", "--from", saved(towns().to_csv(index=False)), "--package")
    (tmp_path / "table.csv").unlink()
    install = ["pip", "install", "-q", "--no-index", "--no-build-isolation", "--target", "site", "./reportgen-towns"]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
    (tmp_path / "site/broken-1.dist-info").mkdir()
    saved("Name: broken\nVersion: 1\n", "site/broken-1.dist-info/METADATA")
    saved("[reportgen]\nbroken = no_such_module\n", "site/broken-1.dist-info/entry_points.txt")
    run = partial(subprocess.run, env=os.environ | {"PYTHONPATH": "site"}, capture_output=True, text=True, check=True)
    listing = run([sys.executable, "-m", "reportgen", "list"])
    assert "installed reportgen_towns (reportgen-towns)" in listing.stdout and "no_such_module" in listing.stderr
    assert "1 passed" in run([sys.executable, "-m", "pytest", "reportgen-towns/tests"]).stdout
