"""The page's script, the workbook, Word and `project` in other languages. The English report is the reference."""

import io
import re
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from browsers import ChromiumTab
from tables import factors, towns

from reportgen import Dataset, analyze
from reportgen.writing.ownership import is_our_workbook
from reportgen.writing.word.document import write_word

pytestmark = pytest.mark.slow

EVERY_CSV = "() => [...document.querySelectorAll('.table table')].map(csvOf)"
# For each heading that sorts, where the rows that it puts in order stood at first.
EVERY_ORDER = """(selector) => [...document.querySelectorAll(selector)].map((table) => {
  const rows = [...table.tBodies[0].rows];
  return [...table.querySelectorAll("thead th:not(.text) button")].map((button) => {
    button.click();
    return [...table.tBodies[0].rows].map((row) => rows.indexOf(row));
  });
})"""


def of_all_sizes():
    table = factors(80)
    table = (table + 5) * [1, 0.01, 1e3, 1e5, 1e10, 1e13, -40]
    return table.assign(name=[f"Shop {number}" for number in range(80)])


def catalogue(path, code, forms, entries):
    header = f"Language: {code}\\nContent-Type: text/plain; charset=utf-8\\nPlural-Forms: {forms}\\n"
    path.write_text(f'msgid ""\nmsgstr "{header}"\n\n{entries}', "utf-8")
    return path


@pytest.mark.parametrize("language", ["fr", "es"])
def test_downloads_and_sorting_are_as_in_english(visit, language):
    english, other = (
        visit(analyze(of_all_sizes(), rank=True, length="full", language=each)) for each in ("en", language)
    )
    cells = " ".join(other.locator("td").all_text_contents())
    assert re.search(r"\d,\d\u00a0%", cells) and re.search(r"\d[.\u00a0]\d{3}", cells)
    expected = english.evaluate(EVERY_CSV)
    assert len(expected) > 5
    assert other.evaluate(EVERY_CSV) == expected
    tables = "#data table, #ranking table, #variance table"
    assert other.evaluate(EVERY_ORDER, tables) == english.evaluate(EVERY_ORDER, tables)


def test_dates_follow_the_language_and_still_sort_by_time(visit):
    table = factors(20, (5,)).assign(day=pd.date_range("2021-01-20", periods=20, freq="6D").strftime("%Y-%m-%d"))
    page = visit(analyze(table, label="day", rank=True, kind="plain", language="fr"))
    assert not re.search(
        r"\d{4}-\d\d-\d\d", page.locator("main").inner_text() + " ".join(page.locator("svg").all_text_contents())
    )
    ranks = page.locator("#ranking table").last
    ranks.locator("thead button").first.click()
    assert ranks.locator("tbody th").all_text_contents()[:4] == ["20/01/2021", "26/01/2021", "01/02/2021", "07/02/2021"]
    assert '"2021-01-20"' in ranks.evaluate("(table) => csvOf(table)").splitlines()[1]


def test_french_cells_are_read(visit):
    page = visit(analyze("food", language="fr"))
    cells = {
        "−1\u00a0234,5": {"value": -1234.5},
        "31\u00a0%": {"value": 31},
        "<0,1\u00a0%": {"value": 0.1, "bound": "<"},
        "−4,91\u00a0Md": {"value": -4.91e9},
        "1,25e−9": {"value": 1.25e-9},
        ",45": {"value": 0.45},
        "12,0–31,5\u00a0%": {"from": 12, "to": 31.5},
        "Oui (0,98)": {"text": "Oui", "aside": 0.98},
    }
    for cell, expected in cells.items():
        parts = page.evaluate("(text) => readFigures(squeezed(text), FROM_PAGE)", cell)
        assert {name: part for name, part in parts.items() if part is not None and name != "percent"} == expected


def test_fifths_sort_in_their_own_order(visit):
    orders = []
    for language in ("en", "fr"):
        page = visit(analyze(towns(), rank=True, language=language))
        table = page.locator("#ranking table:has(td.text)").first
        table.locator("thead th.text button").nth(1).click()
        orders.append(table.locator("tbody th").all_text_contents())
    assert orders[0] == orders[1]


def test_the_explorer_speaks_french(visit):
    nouns = {"fr": {"rows": ["bar d'ici & là", "bars d'ici & là", "m"]}}
    tab = ChromiumTab(visit(analyze(Dataset("shops", of_all_sizes, translations=nouns), language="fr")))
    tab.fill("#explorer-search", "Shop")
    assert tab.text("#explorer-status") == "80 résultats."
    tab.fill("#explorer-search", "Shop 17")
    assert tab.text("#explorer-status") == "Un résultat."
    chosen = tab.text("#explorer-chosen")
    assert re.search(r"RC1 vaut −?\d,\d+", chosen) and "moyenne" in chosen and not re.search(r"\d\.\d", chosen)
    assert tab.run("() => written(-1234567.8, 9)") == "−1\u00a0234\u00a0567,8"
    tab.click("#explorer-arrows")
    assert "du bar d'ici & là moyen" in tab.text("#explorer-note")


def test_the_script_has_every_plural_form(visit, tmp_path):
    forms = "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"
    entry = 'msgid "One match."\nmsgid_plural "{count} matches."\n'
    entry += 'msgstr[0] "{count} wynik"\nmsgstr[1] "{count} wyniki"\nmsgstr[2] "{count} wyników"\n'
    page = visit(analyze("food", language=catalogue(tmp_path / "pl.po", "pl", forms, entry)))
    said = page.evaluate("() => [1, 4, 12, 22, 25].map((count) => say('matches', { count }))")
    assert said == ["1 wynik", "4 wyniki", "12 wyników", "22 wyniki", "25 wyników"]


def test_a_french_workbook_is_ours_until_it_is_saved_again(tmp_path):
    path = analyze("food", language="fr").save(tmp_path / "food.xlsx")
    book = openpyxl.load_workbook(path)
    assert "À propos" in book.sheetnames and "About" not in book.sheetnames
    assert is_our_workbook(path)
    book.save(path)
    assert not is_our_workbook(path)


def test_any_translation_makes_a_name_for_a_sheet(tmp_path):
    name = "Werte/Gewichte: " + "sehr " * 9
    entries = "".join(f'msgctxt "sheet"\nmsgid "{each}"\nmsgstr "{name}"\n\n' for each in ("Scores", "Variance"))
    language = catalogue(tmp_path / "de.po", "de", "nplurals=2; plural=(n != 1);", entries)
    names = openpyxl.load_workbook(analyze("food", language=language).save(tmp_path / "food.xlsx")).sheetnames
    assert names[:2] == ["Werte-Gewichte- sehr sehr sehr", "Werte-Gewichte- sehr sehr seh 2"]


def test_word_knows_the_language_of_each_passage():
    file = io.BytesIO()
    write_word('<html lang="fr"><p>Voir <cite lang="en">The <b>title</b></cite>.</p>', "A4", file)
    with ZipFile(file) as package:
        assert '<w:lang w:val="fr"/>' in package.read("word/styles.xml").decode()
        runs = re.findall("<w:r>.*?</w:r>", package.read("word/document.xml").decode())
    assert ['<w:lang w:val="en"/>' in run for run in runs] == [False, True, True, False]


def test_new_rows_are_reported_in_french(cli, saved, tmp_path):
    table = factors(120)
    new = table[:8].assign(x0=[30.5, 0, 0, 0, 0, 0, 0, 0])
    cli("build", saved(table.to_csv(index=False), "old.csv"), "-o", "old.json")
    cli("project", "old.json", saved(new.to_csv(index=False), "new.csv"), "--language", "fr", "-o", "new.html")
    page = (tmp_path / "new.html").read_text("utf-8")
    assert '<html lang="fr">' in page and "des huit nouvelles observations" in page and "30,5" in page


def test_the_index_follows_the_build_and_keeps_entries_in_other_languages(cli, tmp_path):
    cli("build", "food", "states", "--language", "fr", "-f", "json", "-o", "out")
    index = tmp_path / "out" / "index.html"
    assert "<h1>Rapports</h1>" in index.read_text("utf-8")
    assert "<p>16 observations, 20 variables." in index.read_text("utf-8")
    for _ in range(2):
        cli("build", "states", "-f", "json", "-o", "out")
        page = index.read_text("utf-8")
        assert "<h1>Reports</h1>" in page and "<p>50 rows, 8 variables." in page
        assert '<p lang="fr">16 observations, 20 variables.' in page


def test_a_constant_in_a_template_follows_the_language():
    table = factors()
    table["side"] = np.where(table.iloc[:, 0] > 0, "north", "south")
    english, french = (analyze(table, clusters=2, language=each).to_html() for each in ("en", "fr"))
    assert "<td>100%</td>" in english
    assert "<td>100%</td>" not in french
