"""Building into a folder keeps its index true."""

import html
import re

import pytest
from tables import factors

pytestmark = pytest.mark.slow


def entries(index):
    """Each report's title, with its count of rows and its links."""
    found = re.findall(r'<h2><a href="[^"]*">(.*?)</a></h2>\s*<p>(\d+)(.*?)</article>', index.read_text("utf-8"), re.S)
    return [(html.unescape(title), int(rows), re.findall(r'href="(.*?)"', rest)) for title, rows, rest in found]


def table(rows):
    return factors(rows).to_csv(index=False)


def test_one_report_renews_its_entry_and_keeps_the_others(cli, saved, tmp_path):
    index, title = tmp_path / "reports/index.html", '</a></h2> & "co"'
    sources = [saved(table(20), "a.csv"), saved(table(21), "b #1.csv"), saved("", "c.csv")]
    cli("build", *sources, "-f", "json", "--title", title, status=1)
    other = (title, 21, ["b%20%231.json"])
    assert "Index:" in cli("build", saved(table(30), "a.csv"), "-f", "xlsx", "--title", "New")
    (name, rows, links), kept = entries(index)
    assert (name, rows, sorted(links), kept) == ("New", 30, ["a.json", "a.xlsx"], other)
    assert "c.csv failed" in index.read_text("utf-8")

    for path in tmp_path.glob("reports/a.*"):
        path.unlink()
    cli("build", saved(table(22), "c.csv"), "-f", "json")
    assert entries(index) == [other, ("c", 22, ["c.json"])]
    assert "failed" not in index.read_text("utf-8")


def test_one_report_neither_makes_an_index_nor_replaces_a_users(cli, saved, tmp_path):
    index, words = tmp_path / "reports/index.html", ["build", saved(table(20), "a.csv"), "-f", "json"]
    assert "Index:" not in cli(*words) and not index.exists()
    cli(*words, saved(table(21), "b.csv"))
    edited = index.read_bytes().replace(b"<h1>", b"<h1>Our ")
    cli("build", "a.csv", "-o", "reports/index.html")
    for theirs in (index.read_bytes(), edited, b"<h1>Our site \xff</h1>"):
        index.write_bytes(theirs)
        assert "Index:" not in cli(*words)
        assert index.read_bytes() == theirs
