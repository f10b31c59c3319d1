"""A name that we chose replaces our own earlier output, and nothing else."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from tables import towns

from reportgen import ReportgenError
from reportgen.languages.language import ENGLISH
from reportgen.wording.templating import _environment
from reportgen.writing import FORMATS
from reportgen.writing.files import replacing
from reportgen.writing.ownership import require_ours

# As that release wrote them, but for the styles and the report's body.
EARLIER_RELEASE = Path(__file__).parent / "reference/outputs-0.1.0"
REFUSAL = "was not written by reportgen, or has been changed since"


@pytest.fixture(autouse=True)
def table(saved):
    saved(towns().to_csv(index=False), "s.csv")


@pytest.mark.parametrize("kind", [suffix[1:] for suffix in FORMATS if suffix != ".figures"])
@pytest.mark.slow
def test_a_users_file_is_replaced_only_when_named(kind, cli, saved):
    theirs = saved("mine", f"s.{kind}")
    assert REFUSAL in cli("build", "s.csv", "-f", kind, "-o", ".", status=1)
    assert theirs.read_text() == "mine"
    if kind == "json":
        cli("build", "s.csv", "-o", theirs.name)
        assert theirs.read_text() != "mine"


@pytest.mark.slow
@pytest.mark.parametrize("kind", [suffix[1:] for suffix in FORMATS if suffix != ".figures"])
def test_our_own_output_is_replaced(kind, cli, tmp_path):
    cli("build", "s.csv", "-f", kind)
    first = (tmp_path / f"reports/s.{kind}").read_bytes()
    cli("build", "s.csv", "-f", kind, "--scale", "none")
    assert (tmp_path / f"reports/s.{kind}").read_bytes() != first


@pytest.mark.parametrize("name", ["t.html", "t.pdf", "t.json", "t.xlsx", "index.html"])
def test_the_first_releases_outputs_are_known(name, saved):
    require_ours(EARLIER_RELEASE / name, [], FORMATS[Path(name).suffix].is_ours)
    with pytest.raises(ReportgenError, match=REFUSAL):
        require_ours(saved((EARLIER_RELEASE / name).read_bytes()[1:100], name), [], FORMATS[Path(name).suffix].is_ours)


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
        require_ours(tmp_path / "t.xlsx", [], FORMATS[".xlsx"].is_ours)


def test_our_pdf_is_the_users_once_annotated(saved):
    revised = (EARLIER_RELEASE / "t.pdf").read_bytes() + b"9 0 obj\n<</Type /Annot>>\nendobj\nstartxref\n0\n%%EOF\n"
    with pytest.raises(ReportgenError, match=REFUSAL):
        require_ours(saved(revised, "t.pdf"), [], FORMATS[".pdf"].is_ours)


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
    edits = [ours.replace("\n", ",note\n", 1), ours.replace("Town A", "Town Z"), ours + ours.splitlines(True)[1]]
    for theirs in ("pupil,score\nAnn,9\n", "label,PC1,PC2\nAnn,0.1234567890123456,2\n", *edits):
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


@pytest.mark.slow
def test_another_tables_result_is_kept_with_its_report(cli, saved):
    for year, rows in ((2023, 24), (2024, 21)):
        saved(towns(rows).to_csv(index=False), f"{year}/sales.csv")
    cli("build", "2023/sales.csv", "-f", "html,json")
    before = {path: path.read_bytes() for path in Path("reports").iterdir()}
    assert "another table" in cli("build", "2024/sales.csv", "-f", "html,json", status=1)
    assert len(before) == 2 and all(path.read_bytes() == content for path, content in before.items())
    cli("build", "2024/sales.csv", "-o", "reports/sales.json")
    assert b'"rows": 21,' in Path("reports/sales.json").read_bytes()


@pytest.mark.slow
def test_a_result_follows_its_table_when_that_is_edited_or_moved(cli, saved):
    result = Path("reports/s.json")
    cli("build", "s.csv", "-f", "json")
    saved(towns(21).to_csv(index=False), "s.csv")
    cli("build", "s.csv", "-f", "json")
    assert b'"rows": 21,' in result.read_bytes()
    moved = saved(Path("s.csv").read_bytes(), "elsewhere/s.csv")
    cli("build", moved, "-f", "json", "--components", "3")
    assert b'"kept": 3,' in result.read_bytes()


@pytest.mark.slow
def test_scores_never_take_the_place_of_data(cli, saved):
    cli("build", "s.csv", "-o", "r.json")
    saved(towns(9).to_csv(index=False), "new.csv")
    tables = {"s.csv": towns(12).to_csv(), "third.csv": towns(15).to_csv(sep=";")}
    for name, content in tables.items():
        path = saved(content, name)
        assert "will not be overwritten" in cli("project", "r.json", "new.csv", "-o", name, status=1)
        assert path.read_text() == content


@pytest.mark.slow
def test_a_turned_table_is_known_by_its_hash_or_its_name(cli, saved):
    turned = towns().set_index("town").select_dtypes("number").T.to_csv()
    cli("build", saved(turned, "old.csv"), "--transpose", "-o", "r.json")
    for path in (saved(turned, "renamed.csv"), saved(turned + "\n", "old.csv")):
        assert "was fitted" in cli("project", "r.json", "s.csv", "-o", path, status=1)


@pytest.mark.slow
def test_standard_input_is_an_input(cli):
    cli("build", "s.csv", "-o", "r.json")
    before = Path("s.csv").read_bytes()
    with Path("s.csv").open() as piped:
        words = [sys.executable, "-m", "reportgen", "project", "r.json", "-", "-o", "s.csv"]
        done = subprocess.run(words, stdin=piped, capture_output=True, text=True, check=False)
    assert "is an input" in done.stderr and Path("s.csv").read_bytes() == before


@pytest.mark.slow
def test_scores_never_become_a_part(cli, saved):
    for number in (1, 2):
        saved(towns()[number - 1 :: 2].to_csv(index=False), f"parts/{number}.csv")
    cli("build", "parts", "-o", "r.json")
    assert "is an input" in cli("project", "r.json", "parts", "-o", "parts/more/scores.csv", status=1)
    assert "was fitted" in cli("project", "r.json", "s.csv", "-o", "parts/scores.csv", status=1)
    assert sorted(path.name for path in Path("parts").iterdir()) == ["1.csv", "2.csv"]


@pytest.mark.slow
def test_a_pdf_leaves_nothing_in_the_temporary_folder(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    words = [sys.executable, "-m", "reportgen", "build", "s.csv", "-o", "s.pdf"]
    subprocess.run(words, cwd=tmp_path, env={**os.environ, "TMPDIR": str(scratch)}, check=True, capture_output=True)
    assert (tmp_path / "s.pdf").exists() and list(scratch.iterdir()) == []


def test_a_cached_template_that_was_cut_short_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setattr("reportgen.wording.templating.user_cache_path", lambda name: tmp_path / "cache")

    def worded():
        return _environment.__wrapped__(None, ENGLISH).get_template("steps/snv.j2").module.describe.name

    worded()
    (cached,) = (tmp_path / "cache").rglob("*.cache")
    whole = cached.stat().st_size
    for length in (0, 16, 20, 40, whole // 2):
        os.truncate(cached, length)
        assert worded() == "describe" and cached.stat().st_size > whole // 2
