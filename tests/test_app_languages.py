"""The local page in other languages, on servers of this module's own."""

import json
import re
import tomllib

import pytest
from local_page import Client, texts
from marking import texts_of_page, unmarked_in, write_marked_language
from messages import LANGUAGES
from tables import towns

from reportgen.app import edits, routes
from reportgen.app.server import running
from reportgen.host.settings_file import as_toml
from reportgen.languages.language import language_named

slow = pytest.mark.slow
TOWNS = towns().to_csv(index=False)
NUMBERS = list(towns().select_dtypes("number"))
TABS = ("start", "table", "rows", "analysis", "report", "download")


@pytest.fixture(scope="module")
def client():
    with running(language="fr") as server:
        made = Client(server)
        with made.session:
            made.first_pages = [made.page(), made.post("/language", language="es")]
            yield made


@pytest.fixture
def opened(client):
    client.post("/open", {"towns.csv": TOWNS})
    client.post("/language", language="fr")
    return client


def settings_of(client):
    return tomllib.loads(client.get(re.search(r"/settings/\d+", client.get("/?tab=download").text)[0]).text)


def language_of(page):
    [chosen] = page.xpath("//*[@id='language']//option[@selected]/@value")
    assert page.get("lang") == chosen
    return chosen


@slow
def test_the_language_is_chosen_at_the_start_and_carried_to_the_settings_and_the_report(client):
    assert list(map(language_of, client.first_pages)) == ["fr", "es"]
    assert "Elegir un archivo" in client.first_pages[1].text_content()
    client.post("/language", language="es")
    assert language_of(client.change("/open", {"towns.csv": TOWNS})) == "es"
    assert settings_of(client) == {"table": "towns.csv", "options": {"language": "es"}}
    assert '<html lang="es"' in client.report().text
    assert language_of(client.post("/language", language="en")) == "en"
    assert settings_of(client) == {"table": "towns.csv"}
    assert language_of(client.post("/undo")) == "es"
    saved = as_toml({"table": "towns.csv", "options": {"language": "fr"}})
    assert language_of(client.post("/open", {"s.toml": saved})) == "fr"


@slow
def test_an_example_keeps_its_translations_and_the_users_words_win(opened):
    assert not opened.page("start").xpath("//*[@id='dataset']/button[@lang]")
    opened.change("/dataset", name="states")
    french = settings_of(opened)["translations"]["fr"]
    assert texts(opened.page("report"), "//*[@id='text-source-value']") == [french["source"]]
    column, name = "Income", french["display_names"]["Income"]
    assert french["title"][:12] in opened.report().text and name in opened.report().text
    assert name in texts(opened.page("analysis"), "//*[@id='components']")[0]
    opened.post("/option", option="title", value="Mon titre")
    opened.post("/texts", introduction="Mon introduction")
    opened.post("/option", option="note", value=["data", "Ma note"])
    opened.post("/option", option="length", value="full")
    opened.change("/column", column=column, name="Mon nom")
    report = opened.report().text
    assert [text for text in ("Mon titre", "Mon introduction", "Ma note", "Mon nom") if text not in report] == []


def test_a_changed_note_loses_its_translation_and_no_other():
    settings = {"options": {"note": [["a", "A"], ["b", "B"]]}, "translations": {"fr": {"notes": {"a": "x", "b": "y"}}}}
    changed = edits.with_option(settings, "note", [["a", "New"], ["b", "B"]])
    assert changed["translations"] == {"fr": {"notes": {"b": "y"}}}


@slow
def test_our_refusals_are_translated_and_errors_are_marked_as_english(opened):
    [refusal] = opened.post("/paste?tab=start&cause=paste", cells=" ").xpath("//*[@class='problem']")
    assert refusal.text.startswith("Copiez") and refusal.get("lang") is None
    page = opened.post("/option?tab=analysis&cause=option-components", option="components", value="<b>")
    [error] = page.xpath("//*[@class='problem'][@lang='en']")
    assert texts(error, "*") == texts(error, "span[@lang='fr']") == ["« Nombre de composantes »"]


@slow
def test_no_catalogue_is_read_but_an_uploaded_one(opened, saved):
    catalogue = (LANGUAGES / "es.po").read_text("utf-8")
    outside = saved(catalogue, "outside.po")
    before = settings_of(opened)
    for path in (str(outside), f"../../../../..{outside}", "outside.po"):
        opened.refused("/language?cause=language", language=path)
        opened.refused("/option?cause=turn", option="language", value=path)
        for key in ("language", "--language"):
            opened.refused("/reply?cause=turn", reply=json.dumps({key: path}))
            settings = as_toml({"table": "towns.csv", "options": {key: path}})
            assert "outside.po" in opened.refused("/open?cause=saved", {"s.toml": settings})
    assert settings_of(opened) == before

    settings = as_toml({"table": "towns.csv", "options": {"language": str(outside)}})
    outside.write_text("no catalogue")
    page = opened.change("/open", {"s.toml": settings, "outside.po": catalogue})
    assert settings_of(opened)["options"] == {"language": "outside.po"}
    assert '<html lang="es"' in opened.report().text
    assert page.get("lang") == "en"


@slow
def test_every_text_of_every_page_is_a_message(opened, monkeypatch, tmp_path):
    marked = language_named(write_marked_language(tmp_path / "marked.po"))
    monkeypatch.setattr(routes, "language_named", lambda _: marked)
    table = towns().assign(total=towns()[NUMBERS].sum(axis=1))
    table.loc[0, NUMBERS[0]] *= 100
    table.loc[0, "total"] = table.loc[0, NUMBERS].sum()
    table = table.rename(columns={"total": "zz"})
    mixed = towns().astype({NUMBERS[0]: object})
    mixed.loc[::2, NUMBERS[0]] = "zz"
    pages = [opened.session.get(opened.server.address).text, opened.get("/?token=wrong").text]

    def visit(*tabs):
        opened.page()
        pages.extend(opened.get(f"/?tab={tab}&refused=1" if tab == "start" else f"/?tab={tab}").text for tab in tabs)

    opened.post("/open", {"zz.csv": table.to_csv(index=False)})
    opened.post("/row", drop=towns().iloc[1, 0])
    pages.append(opened.get("/").text)
    opened.refused("/paste?tab=start&cause=paste", cells="")
    visit(*TABS)
    opened.post("/open", {"zz.csv": mixed.to_csv(index=False)})
    visit("table", "download")
    assert all(f'id="{name}"' in "".join(pages) for name in ("questions", "dropped", "components", "stop"))
    own = f"{TOWNS} zz csv Français Español PDF Word Excel JSON"
    assert unmarked_in([text for page in pages for text in texts_of_page(page)], own) == {}
