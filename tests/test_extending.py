"""Plugins' kinds, transforms and formats, where they go wrong or meet other options."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tables import towns

from reportgen import ReportgenError, analyze, project

NUMBERS = towns().select_dtypes("number")


@pytest.fixture
def plugin(saved):
    def write(hook, returned):
        source = f"import numpy as np\nfrom reportgen import *\n@hookimpl\ndef reportgen_{hook}:\n    return {returned}"
        return saved(source, "plugins/mine.py").parent

    return write


@pytest.fixture
def learning(plugin):
    learn = "lambda values: {'top': values.max(axis=0)}"
    return plugin("transforms()", f"Transform('peak', lambda values, top: values / top, 'Divided.', learn={learn})")


def test_new_rows_get_what_was_learned_from_the_fitted_ones(learning, tmp_path):
    old, new = NUMBERS[:16], NUMBERS[16:] * 3
    analysis = analyze(old, plugins_dir=learning, transform="peak", scale="none", components=2)
    scores = project(analysis.save(tmp_path / "r.json"), new, plugins_dir=learning)
    first = np.linalg.eigh((old / old.max()).cov())[1][:, -1]
    assert_allclose(scores.PC1.abs(), abs((new - old.mean()) / old.max() @ first))
    assert str(tmp_path) not in (tmp_path / "r.json").read_text()


def test_a_transform_that_learns_cannot_be_anonymous(learning):
    with pytest.raises(ReportgenError, match="could give one away"):
        analyze(NUMBERS, plugins_dir=learning, transform="peak", anonymous=True)


@pytest.mark.parametrize(
    ("body", "message"),
    [("values[:, 1:]", "shape"), ("np.log(-abs(values))", "gives no number"), ("values.nothing", "mine.py")],
)
def test_a_transform_that_fails_is_named(plugin, body, message):
    folder = plugin("transforms()", f"Transform('odd', lambda values: {body}, 'Odd.')")
    with pytest.raises(ReportgenError, match=message):
        analyze(NUMBERS, plugins_dir=folder, transform="odd")


def test_a_bundled_name_cannot_be_taken(plugin, cli):
    folder = plugin("transforms()", "Transform('snv', abs, 'Odd.')")
    assert "'snv' is taken by built-in" in cli("list", "--plugins-dir", folder)


def test_the_users_options_win_over_a_kinds(plugin):
    folder = plugin("kinds()", "Kind('raw', 'raw numbers', recognise=lambda table: True, options={'scale': 'none'})")
    assert analyze(NUMBERS, plugins_dir=folder).total_variance == pytest.approx(NUMBERS.var().sum())
    for options in ({"scale": "standard"}, {"kind": "plain"}):
        assert analyze(NUMBERS, plugins_dir=folder, **options).total_variance == pytest.approx(4)


@pytest.mark.slow
def test_a_kind_that_fails_stops_no_build(plugin, cli):
    folder = plugin("kinds()", "Kind('odd', 'odd numbers', recognise=lambda table: 1 / 0)")
    output = cli("build", "food", "-f", "json", "--plugins-dir", folder)
    assert "Wrote" in output and "mine.py" in output and "ZeroDivisionError" in output


@pytest.mark.slow
def test_a_writer_loses_no_file_and_sees_no_anonymous_table(plugin, cli, saved):
    folder = plugin("writer(suffix)", "(lambda analysis, path: path.write_text('x') / 0) if suffix == '.txt' else None")
    earlier = saved("earlier", "out.txt")
    assert "mine.py" in cli("build", "food", "-o", earlier, "--plugins-dir", folder, status=1)
    assert "sees every row" in cli("build", "food", "-o", earlier, "--plugins-dir", folder, "--anonymous", status=1)
    assert earlier.read_text() == "earlier"
