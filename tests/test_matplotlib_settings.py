"""Our figures and the user's own leave each other alone."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import matplotlib as mpl
import pytest
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from tables import towns

from reportgen import analyze
from reportgen.figures.canvas.sheet import Sheet
from reportgen.figures.theme import export, themed

HOSTS_SETTINGS = {"font.size": 31, "lines.linewidth": 7, "savefig.bbox": "tight", "timezone": "Asia/Tokyo"}


def drawn():
    with themed(""):
        figure = Figure()
        figure.add_artist(Line2D([0, 1], [0, 1]))
        figure.text(0.5, 0.5, mpl.rcParams["timezone"])
        return export(figure, "")


def test_the_hosts_settings_do_not_change_our_figures():
    expected = drawn()
    with mpl.rc_context(HOSTS_SETTINGS):
        assert drawn() == expected


def test_the_hosts_settings_are_put_back_even_after_a_failure():
    with mpl.rc_context(HOSTS_SETTINGS):
        before = mpl.rcParams.copy()
        with pytest.raises(ZeroDivisionError), themed(""):
            raise ZeroDivisionError
        assert dict.items(mpl.rcParams) == dict.items(before)


def test_a_second_thread_waits_until_we_have_drawn():
    with ThreadPoolExecutor(1) as pool:
        expected = drawn()
        with themed("first"):
            second = pool.submit(drawn)
            with pytest.raises(TimeoutError):
                second.result(timeout=0.1)
        assert second.result() == expected


def test_a_plugin_may_change_settings_for_its_own_figure():
    before = mpl.rcParams.copy()
    with themed(""):
        mpl.rcParams["lines.linewidth"] = 5
        with mpl.rc_context({"font.size": 20}):
            assert (mpl.rcParams["font.size"], mpl.rcParams["lines.linewidth"]) == (20, 5)
        assert mpl.rcParams["font.size"] == 8
    assert dict.items(mpl.rcParams) == dict.items(before)


@pytest.mark.slow
def test_threads_make_the_same_reports_as_one_by_one():
    def report(seed):
        return analyze(towns(), seed=seed, title="$5-$10").to_html()

    expected = [report(seed) for seed in range(4)]
    with mpl.rc_context({"font.size": 31, "svg.fonttype": "path"}), ThreadPoolExecutor(4) as pool:
        before = mpl.rcParams.copy()
        assert list(pool.map(report, range(4))) == expected
        assert dict.items(mpl.rcParams) == dict.items(before)


@pytest.mark.slow
def test_log_axes_show_numbers_and_dollars_stay_text():
    with themed(""):
        figure = Figure()
        axes = figure.subplots()
        axes.loglog([0.001, 10], [2, 7])
        axes.set_title("$5-$10")
        figure.colorbar(axes.scatter([1, 1], [3, 4], c=[100, 100_000], norm=LogNorm()))
        texts = set(re.findall(r">([^<]+)</text>", export(figure, "")))
    assert texts == {
        *("0.001", "0.01", "0.1", "1", "10"),
        *("2", "3", "4", "6"),
        *("100", "1,000", "10,000", "100,000"),
        "$5-$10",
    }


@pytest.mark.slow
@pytest.mark.parametrize(("backend", "kept"), [("module://matplotlib_inline.backend_inline", None), ("pdf", "pdf")])
def test_a_backend_from_the_environment_need_not_be_installed(backend, kept):
    script = (
        "import os, reportgen; reportgen.analyze('food').to_html(); import matplotlib; "
        "print(os.environ['MPLBACKEND'], matplotlib.get_backend(auto_select=False))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"MPLBACKEND": backend}, capture_output=True, text=True
    )
    assert (done.stdout.split(), done.stderr) == ([backend, str(kept)], "")


@pytest.mark.parametrize(("strong", "weights"), [(False, []), (True, ["600"])])
def test_text_that_matplotlib_sets_has_the_weight_of_our_own(strong, weights):
    with themed(""):
        sheet = Sheet(50, 20)
        sheet.text(5, 5, "faint", strong=strong, alpha=0.5)
        svg = export(sheet.figure, "")
    assert ">faint</text>" in svg
    assert re.findall(r'font-weight="(\w+)"', svg) == weights
