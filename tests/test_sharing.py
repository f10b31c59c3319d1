"""A report is safe to send, and can be made one's own."""

import base64
import io
import json
import re
import zipfile

import numpy as np
import openpyxl
import pdfplumber
import pytest
from PIL import Image
from tables import NASTY, factors, nasty, towns, words

from reportgen import ReportgenError, analyze


def everything_in(analysis, folder):
    """The text of all four formats."""
    files = {kind: analysis.save(folder / f"r.{kind}") for kind in ("html", "json", "pdf", "xlsx")}
    with pdfplumber.open(files["pdf"]) as pdf, zipfile.ZipFile(files["xlsx"]) as book:
        parts = [page.extract_text() for page in pdf.pages] + [str(pdf.metadata)]
        parts += [book.read(name).decode() for name in book.namelist()]
    page = re.sub(r"base64,[\w+/=\s]+", "", files["html"].read_text(encoding="utf-8"))
    return "\n".join([*parts, page, files["json"].read_text(encoding="utf-8")])


@pytest.mark.slow
def test_users_text_stays_text(tmp_path):
    analysis = analyze(nasty(), title=NASTY[0], highlight=NASTY[:2], clusters=2)
    page = analysis.to_html()
    assert page.count("</script>") == 3 and "<b>" not in page and page.count("<!--") == 1
    with pdfplumber.open(analysis.save(tmp_path / "r.pdf")) as pdf:
        printed = " ".join(page.extract_text() for page in pdf.pages)
    cells = [
        cell for sheet in openpyxl.load_workbook(analysis.save(tmp_path / "r.xlsx")) for row in sheet for cell in row
    ]
    assert not [cell for cell in cells if cell.data_type == "f"]
    for text in NASTY:
        assert text in words(analysis) and text in printed and text in {cell.value for cell in cells}


@pytest.mark.slow
def test_nothing_private_leaks(tmp_path, saved):
    table = towns().drop(columns="town")
    table = table.assign(
        mail=[f"person{row}@example.org" for row in range(24)], customer_id=range(770_001, 770_025), site="Secretville"
    )
    table["notes"] = [f"confidential remark about this very customer {row}" for row in range(24)]
    text = everything_in(
        analyze(saved(table.to_csv(index=False), "home/alice/t.csv"), css=saved("", "home/alice/a.css")), tmp_path
    )
    assert not re.search("@example|7700[012]|770,0|Secretville|confidential|alice", text)
    assert str(tmp_path) not in text


@pytest.mark.slow
def test_anonymous_leaves_no_label_and_no_rows_own_value(tmp_path, saved):
    table = towns(30).astype({"rain": object}).replace({"Town D": "Town Excluded"})
    table.loc[7, "people"], table.loc[2, "rain"], table.loc[9, "coast"] = 987_654, "Town note", "Town island"
    options = {
        "highlight": "Town B",
        "exclude_row": "Town Excluded",
        "clusters": 3,
        "rotate": "varimax",
        "components": 2,
    }
    path = saved(table.to_csv(index=False))
    assert "987,654" in everything_in(analyze(path, **options), tmp_path)
    analysis = analyze(path, anonymous=True, **options)
    assert not re.search("Town [A-Z]|Town note|Town island|987,?654", everything_in(analysis, tmp_path))
    assert json.loads((tmp_path / "r.json").read_text())["labels"] == []
    drawn = analysis.findings.plotted.scores
    assert not np.isin(drawn.round(6), analysis.scores.to_numpy().round(6)).any()


@pytest.mark.slow
def test_the_page_is_self_contained_and_small():
    page = analyze("food").to_html()
    assert "default-src 'none'" in page and len(page.encode()) < 400_000
    assert not re.search(r"""(src|href)=["'](?!data:|#)|url\((?!data:|#)""", page)


@pytest.mark.parametrize(("rows", "sizes", "kept"), [(55_000, (3, 3), 6), (1400, (2,) * 60, 110)])
@pytest.mark.slow
def test_no_report_is_over_5_mb(rows, sizes, kept):
    table = factors(rows, sizes).assign(
        name=[f"<{'長' * 60}{row}" for row in range(rows)], kind=["a", "b"] * (rows // 2)
    )
    assert len(analyze(table, components=kept).to_html().encode()) < 5_000_000


@pytest.mark.slow
def test_the_pdf_renderer_loads_no_file_and_no_address(tmp_path, saved):
    picture = io.BytesIO()
    Image.new("RGB", (2, 2)).save(picture, "png")
    local = saved(picture.getvalue(), "secret.png")
    table = factors(12, (3,))
    for address in (local.as_uri(), "http://127.0.0.1:9/a.png"):
        with pytest.raises(ReportgenError, match="may load no file or address"):
            analyze(table, css=saved(f"h1 {{ background: url({address}) }}", "a.css")).save(tmp_path / "r.pdf")
    assert not (tmp_path / "r.pdf").exists()
    embedded = f"h1 {{ background: url(data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}) }}"
    assert analyze(table, css=saved(embedded, "a.css")).save(tmp_path / "r.pdf").exists()


@pytest.mark.slow
def test_a_template_extends_one_section(saved):
    override = '{% extends "default/sections/data.html.j2" %}'
    override += "{% block body %}<p>{{ report.rows }} by us.</p>{{ super() }}{% endblock %}"
    folder = saved(override, "mine/sections/data.html.j2").parent.parent
    analysis = analyze("food", templates=folder, css=saved("h1 { color: teal } /* </style> */", "a.css"))
    assert "16 by us. The analysis uses 16 countries" in words(analysis, "data")
    assert "h1 { color: teal } /* <\\/style> */" in analysis.to_html()


@pytest.mark.parametrize("mistake", ["\n{{ report.nope }}", "\n{% if %}"])
@pytest.mark.slow
def test_a_mistake_in_a_template_names_its_line(mistake, saved):
    folder = saved(mistake, "mine/sections/data.html.j2").parent.parent
    with pytest.raises(ReportgenError, match=r"data.html.j2, line 2"):
        analyze("food", templates=folder).to_html()


@pytest.mark.slow
def test_an_analysis_shows_itself_in_jupyter():
    assert re.match(r'<iframe .*srcdoc="&lt;!doctype html', analyze("food")._repr_html_())
