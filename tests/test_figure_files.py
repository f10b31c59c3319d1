"""-f figures: files that a journal takes, and that an author may edit without losing them."""

from xml.etree import ElementTree

import pdfplumber
import pytest
from PIL import Image
from tables import towns

pytestmark = pytest.mark.slow
BUILD = ("build", "s.csv", "--length", "brief", "-f", "figures")


@pytest.fixture
def folder(saved, tmp_path):
    saved(towns().replace("Town A", "<b>R&D").to_csv(index=False), "s.csv")
    return tmp_path / "reports/s.figures"


def test_each_figure_has_the_width_asked_for_live_text_and_its_caption(cli, folder):
    cli(*BUILD, "--figure-width", 89, "--highlight", "<b>R&D")
    svg = ElementTree.parse(folder / "01-findings.svg").getroot()
    assert svg.get("width") == "89mm" and "<b>R&D" in [text.text for text in svg.iterfind(".//{*}text")]
    scale = 89 / 25.4 * 72 / float(svg.get("viewBox").split()[2])
    assert all(6.5 < scale * float(text.get("font-size")[:-2]) < 9.5 for text in svg.iterfind(".//{*}text"))
    with pdfplumber.open(folder / "01-findings.pdf") as pdf:
        [page] = pdf.pages
        assert page.width == pytest.approx(89 / 25.4 * 72, abs=0.1)
        assert "R&D" in "".join(letter["text"] for letter in page.chars)
    with Image.open(folder / "01-findings.png") as png:
        assert png.width / png.info["dpi"][0] * 25.4 == pytest.approx(89, abs=0.1)
    assert "town" in (folder / "01-findings.txt").read_text("utf-8")


def test_a_rebuild_removes_our_stale_figures_and_keeps_the_authors(cli, folder):
    cli(*BUILD, "--length", "standard")
    ours, edited = sorted(folder.glob("02-*.p*"))
    edited.write_bytes(b"mine")
    cli("build", "s.csv", "--length", "brief", "-o", folder)
    assert not ours.exists() and edited.read_bytes() == b"mine"
    (folder / "01-findings.svg").write_text("mine")
    assert "will not be overwritten" in cli(*BUILD, status=1)
    assert (folder / "01-findings.svg").read_text() == "mine"
