"""The seams that keep a new step, section or writer to one file."""

import inspect
import pickle
import re
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
import pytest
from tables import towns

import reportgen
from reportgen import analyze
from reportgen.host.plugins import Host
from reportgen.keywords import Keywords
from reportgen.options import DECLARED
from reportgen.preparing.steps import STEPS
from reportgen.resources import TEMPLATES
from reportgen.sections import ORDER
from reportgen.wording.templating import environment

PACKAGE = Path(reportgen.__file__).parent


def test_editors_and_notebooks_know_every_option():
    assert set(Keywords.__annotations__) == {*DECLARED, "no_header", "no_center"}
    assert set(inspect.signature(analyze).parameters) == {"source", "plugins_dir", *DECLARED}


def test_the_public_interface_has_docstrings():
    public = [getattr(reportgen, name) for name in reportgen.__all__ if name != "hookimpl"]
    public += [member for name, member in vars(reportgen.Analysis).items() if not name.startswith("_")]
    assert [member for member in public if not member.__doc__] == []


def test_every_section_and_step_has_its_template():
    kinds = Host().kinds.values()
    sections = [*ORDER, *(name for kind in kinds for name in kind.sections)]
    steps = [*STEPS, *(step.name for kind in kinds for step in kind.steps)]
    for name in [f"sections/{name}.html.j2" for name in sections] + [f"steps/{name}.j2" for name in steps]:
        assert environment().get_template(name)


def test_no_code_outside_a_kind_tests_its_name():
    names = "|".join(name for name in Host().kinds if name != "plain")
    comparison = re.compile(rf"""kind\W*(?:==|!=|in|not in) \W*["'](?:{names})["']""")
    files = {path for root in (PACKAGE, TEMPLATES) for suffix in ("py", "j2") for path in root.rglob(f"*.{suffix}")}
    assert [path.name for path in files if comparison.search(path.read_text("utf-8"))] == []


def test_no_folder_is_too_large_to_take_in():
    modules = Counter(path.parent for path in PACKAGE.rglob("*.py"))
    assert [folder.name for folder, count in modules.items() if count > 25] == []


def test_a_person_can_read_every_line_of_a_template():
    paths = [*TEMPLATES.rglob("*.j2"), *PACKAGE.rglob("*.j2")]
    lines = [(path.name, line) for path in paths for line in path.read_text("utf-8").splitlines()]
    assert [(name, line) for name, line in lines if len(line) > 160] == []


def test_a_case_without_wording_fails_loudly():
    prose = environment().get_template("prose.j2").make_module({"row": "row", "rows": "rows"})
    with pytest.raises(LookupError, match="no wording for 'shuffled'"):
        prose.change({"kind": "shuffled", "count": 2})


@pytest.mark.slow
def test_a_template_that_replaces_a_section_keeps_our_heading(saved):
    folder = saved("<p>Mine.</p>", "mine/sections/data.html.j2").parent.parent
    assert "<h2>The data</h2>\n<p>Mine.</p>" in analyze(towns(), templates=folder).to_html()


@pytest.mark.parametrize("source", ["food", towns().assign(rain=lambda table: table.rain.mask(table.index == 3))])
@pytest.mark.slow
def test_an_analysis_pickles(source):
    analysis = analyze(source, clusters=2)
    page = analysis.to_html()
    copy = pickle.loads(pickle.dumps(analysis))
    pd.testing.assert_frame_equal(copy.scores, analysis.scores)
    assert copy.to_html() == page


@pytest.mark.slow
def test_an_analysis_comes_back_from_another_process():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        analysis = pool.submit(analyze, "states").result()
    assert analysis.to_html() == analyze("states").to_html()
