"""A name that we chose replaces our own earlier output, and nothing else."""

import os
import re
import stat
from pathlib import Path

import openpyxl
import pytest
from tables import towns

from reportgen import ReportgenError
from reportgen.writing import WRITERS
from reportgen.writing.files import replacing
from reportgen.writing.ownership import require_ours

# As that release wrote them, but for the styles and the report's body.
EARLIER_RELEASE = Path(__file__).parent / "reference/outputs-0.1.0"
REFUSAL = "was not written by reportgen, or has been changed since"


@pytest.fixture(autouse=True)
def table(saved):
    saved(towns().to_csv(index=False), "s.csv")


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.slow
def test_a_users_file_is_replaced_only_when_named(kind, cli, saved):
    theirs = saved("mine", f"s.{kind}")
    assert REFUSAL in cli("build", "s.csv", "-f", kind, "-o", ".", status=1)
    assert theirs.read_text() == "mine"
    if kind == "json":
        cli("build", "s.csv", "-o", theirs.name)
        assert theirs.read_text() != "mine"


@pytest.mark.slow
@pytest.mark.parametrize("kind", WRITERS)
def test_our_own_output_is_replaced(kind, cli, tmp_path):
    cli("build", "s.csv", "-f", kind)
    first = (tmp_path / f"reports/s.{kind}").read_bytes()
    cli("build", "s.csv", "-f", kind, "--scale", "none")
    assert (tmp_path / f"reports/s.{kind}").read_bytes() != first


@pytest.mark.parametrize("name", ["t.html", "t.pdf", "t.json", "t.xlsx", "index.html", "scores.csv"])
def test_the_first_releases_outputs_are_known(name, saved):
    require_ours(EARLIER_RELEASE / name, [])
    with pytest.raises(ReportgenError, match=REFUSAL):
        require_ours(saved((EARLIER_RELEASE / name).read_bytes()[1:100], name), [])


@pytest.mark.parametrize("engine", ["openpyxl", "xlsxwriter"])
def test_a_users_workbook_is_kept(engine, cli, tmp_path):
    towns().to_excel(tmp_path / "s.xlsx", engine=engine)
    before = (tmp_path / "s.xlsx").read_bytes()
    assert REFUSAL in cli("build", "s.csv", "-f", "xlsx,json", "-o", ".", status=1)
    assert (tmp_path / "s.xlsx").read_bytes() == before and (tmp_path / "s.json").exists()


def test_our_workbook_is_the_users_once_edited(tmp_path):
    book = openpyxl.load_workbook(EARLIER_RELEASE / "t.xlsx")
    book["Scores"]["H1"] = "My notes"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(ReportgenError, match=REFUSAL):
        require_ours(tmp_path / "t.xlsx", [])


def test_our_pdf_is_the_users_once_annotated(saved):
    revised = (EARLIER_RELEASE / "t.pdf").read_bytes() + b"9 0 obj\n<</Type /Annot>>\nendobj\nstartxref\n0\n%%EOF\n"
    with pytest.raises(ReportgenError, match=REFUSAL):
        require_ours(saved(revised, "t.pdf"), [])


@pytest.mark.slow
def test_the_index_replaces_only_an_untouched_index(cli, saved, tmp_path):
    words = ["build", "s.csv", "nowhere", "-f", "json"]
    cli(*words, status=1)
    index = tmp_path / "reports/index.html"
    index.write_bytes(index.read_bytes().replace(b"\n", b"\r\n"))
    assert "Index:" in cli(*words, status=1)
    for theirs in (index.read_bytes().replace(b"<h1>", b"<h1>Our "), b"<h1>Our site</h1>"):
        index.write_bytes(theirs)
        assert REFUSAL in cli(*words, status=1)
        assert index.read_bytes() == theirs


@pytest.mark.slow
def test_projecting_replaces_only_its_own_scores(cli, saved):
    cli("build", "s.csv", "-o", "r.json", "--rotate", "varimax", "--components", "2")
    for _ in range(2):
        cli("project", "r.json", "s.csv")
    ours = Path("scores.csv").read_text()
    for theirs in ("pupil,score\nAnn,9\n", ours.replace("\n", ",note\n", 1), re.sub(r"(\.\d{3})\d+", r"\1", ours)):
        path = saved(theirs, "scores.csv")
        assert REFUSAL in cli("project", "r.json", "s.csv", status=1)
        assert path.read_text() == theirs
    cli("project", "r.json", "s.csv", "-o", "scores.csv")
    assert path.read_text() == ours


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX permissions")
@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_a_draft_is_no_more_readable_than_its_target(mode, saved):
    target = saved("earlier", "private.html")
    target.chmod(mode)
    with replacing(target) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) & ~mode == 0
        file.write(b"later")
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == ("later", mode)
