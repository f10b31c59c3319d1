"""Reports in other languages: the catalogues, their grammar, and a user's own."""

import io
import json
import re
import subprocess
import sys
import tomllib
import zipfile

import lxml.etree
import lxml.html
import numpy as np
import pytest
from babel.messages.pofile import read_po
from lab_tables import gene_counts, rocks, spectra
from marking import texts_of_page, unmarked_in, write_marked_language
from messages import LANGUAGES, messages, waiting_in
from series_tables import prices
from survey_tables import households, questionnaire
from tables import NASTY, factors, nasty, shops, towns, words

from reportgen import Dataset, ReportgenError, analyze
from reportgen.analysis.spelling_out import spelled_out
from reportgen.host.plugins import Host
from reportgen.host.settings_file import as_toml
from reportgen.host.translations import without_functions
from reportgen.host.validation import check_dataset
from reportgen.languages import BUNDLED
from reportgen.languages.catalogue import mistakes_in
from reportgen.languages.language import language_named
from reportgen.languages.speech import gettext, speaking, speech_in
from reportgen.wording import formatting

TRANSLATED = [code for code in BUNDLED if code != "en"]
NBSP = "\u00a0"


@pytest.fixture(scope="module")
def english():
    return messages()


@pytest.mark.slow
@pytest.mark.parametrize("code", TRANSLATED)
def test_a_bundled_catalogue_has_every_message_and_no_other(code, english):
    with (LANGUAGES / f"{code}.po").open("rb") as file:
        catalogue = read_po(file, abort_invalid=True)
    ours, theirs = ({(each.context, each.id) for each in one if each.id} for one in (english, catalogue))
    assert ours - theirs == set(), "missing: run scripts/messages.py"
    assert theirs - ours == set() and not catalogue.obsolete, "stale: run scripts/messages.py"
    assert [each.id for each in waiting_in(catalogue)] == []
    assert list(mistakes_in(catalogue)) == []


# No text is outside a message.


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    return write_marked_language(tmp_path_factory.mktemp("languages") / "marked.po")


def own_words(*tables):
    """The table's words are the user's. An English word among them would hide the same word in a template."""
    parts = [
        (*table.columns, table.index.name, *table.index, *table.select_dtypes(exclude="number").to_numpy().flat)
        for table in tables
    ]
    return " ".join(str(each) for part in parts for each in part)


def assert_marked(texts, own):
    if found := unmarked_in(texts, own):
        pytest.fail("\n".join(f"unmarked: {words[:60]} | {text}" for words, text in found.items()), pytrace=False)


def with_gaps(table, columns):
    table = table.astype(dict.fromkeys(columns, float))
    table.loc[table.index[::9], columns] = np.nan
    return table


def texts_of_package(path, parts, xpath):
    with zipfile.ZipFile(path) as package:
        trees = [
            lxml.etree.parse(io.BytesIO(package.read(name))) for name in package.namelist() if re.match(parts, name)
        ]
    texts = [str(text) for tree in trees for text in tree.xpath(xpath)]
    assert texts
    return texts


def texts_of_workbook(path):
    cells_and_tabs = "//*[local-name()='t']/text() | //*[local-name()='sheet']/@name"
    return texts_of_package(path, r"xl/(workbook|sharedStrings|worksheets/\w+)\.xml", cells_and_tabs)


def texts_of_word(path):
    """Code, and the runs that are marked as English, are left out."""
    is_english = "*/*[local-name()='lang' and starts-with(@*, 'en') or local-name()='noProof']"
    runs = f"//*[local-name()='r'][not({is_english})]/*[local-name()='t']/text() | //@descr"
    return texts_of_package(path, r"word/(document|header\d*|footer\d*)\.xml", runs)


DECLARED_ITEMS = {f"{scale}{number}": scale for scale in ("calm", "tidy") for number in range(1, 6)}
BUILDS = {
    "plain": (lambda: with_gaps(shops(), ["rent"]), {"rank": True, "clusters": 3, "supplementary": "complaints"}),
    "anonymous": (shops, {"anonymous": True, "rotate": "varimax", "length": "standard"}),
    "brief": (factors, {"length": "brief"}),
    "survey": (lambda: with_gaps(questionnaire(), ["calm1"]), {}),
    "declared": (questionnaire, {"item": DECLARED_ITEMS, "reversed": "calm2", "length": "standard"}),
    "mixed": (households, {}),
    "series": (lambda: prices(rows=150), {}),
    "spectra": (spectra, {}),
    "composition": (rocks, {}),
    "counts": (lambda: gene_counts()[0], {}),
}


@pytest.mark.slow
@pytest.mark.default_length
@pytest.mark.parametrize("name", BUILDS)
def test_every_word_of_a_report_is_in_a_message(name, marked, tmp_path):
    make, options = BUILDS[name]
    table = make()
    analysis = analyze(table, language=marked, **{"length": "full", **options})
    kind = {"anonymous": "plain", "brief": "plain", "declared": "survey"}.get(name, name)
    assert analysis.findings.settings.kind == kind
    texts = [*texts_of_page(analysis.to_html()), *texts_of_workbook(analysis.save(tmp_path / "report.xlsx"))]
    assert_marked(texts, own_words(table))
    assert sum("ß" in text for text in texts) > 20


@pytest.mark.slow
def test_every_word_of_word_the_index_a_comparison_and_new_rows_is_in_a_message(marked, cli, saved, tmp_path):
    table = shops()
    later = table.assign(rent=table["rent"] + 5 * (table["district"] == "Centre"))
    saved(table.to_csv(), "alt.csv"), saved(later.to_csv(), "neu.csv")
    cli("build", "alt.csv", "-o", "alt.json")
    options = ["--language", marked, "--length", "brief"]
    cli("build", "alt.csv", "neu.csv", "-o", "out", "-f", "html,docx", "--compare", "alt.json", *options)
    cli("project", "alt.json", "neu.csv", "-o", "placed.html", "--language", marked)
    pages = [(tmp_path / name).read_text("utf-8") for name in ("out/index.html", "out/neu.html", "placed.html")]
    texts = [text for page in pages for text in texts_of_page(page)] + texts_of_word(tmp_path / "out/neu.docx")
    assert_marked(texts, own_words(table) + " alt neu csv json html docx")
    assert all(lxml.html.fromstring(page).get("lang") == "de" for page in pages)


def test_an_unmarked_word_is_found():
    page = '<body><p title="Hint">Einß Paris word <code>--rank</code> <i lang="en">Nature</i></p></body>'
    assert set(unmarked_in(texts_of_page(page), "Paris")) == {"word", "Hint"}


# Grammar, numbers and lists.


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (("pays", "pays", "m"), "Le pays est élevé. Pays : peu de pays."),
        (("ville", "villes", "f"), "La ville est élevée. Villes : peu de villes."),
        (("île", "îles", "f"), "L’île est élevée. Îles : peu d’îles."),
        (("state", "states"), "L’État est élevé. États : peu d’États."),
        (("gizmo", "gizmos"), "L’observation est élevée. Observations : peu d’observations."),
    ],
)
def test_words_agree_with_a_noun_and_elide_before_it(rows, expected):
    with speaking(speech_in(language_named("fr"), rows)):
        assert gettext("%(row:Le |La )s est %(row?élevé|élevée)s. %(Rows)s : peu %(rows:de )s.") == expected


def test_a_name_elides_through_its_markup_and_a_number_agrees():
    with speaking(speech_in(language_named("fr"))):
        said = [gettext("plus %(x:de )s", x=formatting.named(name)).striptags() for name in ("Ail", "Thé")]
        assert said == ["plus d’Ail", "plus de Thé"]
        assert [formatting.counted(1, noun, True) for noun in ("component", "day")] == ["une composante", "un jour"]
        assert [formatting.counted(count, "day") for count in (0, 2)] == ["0 jour", "2 jours"]


def test_numbers_with_a_decimal_comma_are_parted_by_semicolons():
    with speaking(speech_in(language_named("es"))):
        assert formatting.series(map(formatting.fixed, [5.03, 2.75, 1.5])) == "5,03; 2,75 y 1,50"
    assert formatting.series(map(formatting.fixed, [1500, 2.75, 1.5])) == "1,500.00, 2.75 and 1.50"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("en", ["−12,345.68", "4.5%", "a, b and c", "a and Italia", "a or otro"]),
        ("fr", [f"−12{NBSP}345,68", f"4,5{NBSP}%", "a, b et c", "a et Italia", "a ou otro"]),
        ("es", ["−12.345,68", f"4,5{NBSP}%", "a, b y c", "a e Italia", "a u otro"]),
    ],
)
def test_numbers_and_lists_follow_the_language(code, expected):
    with speaking(speech_in(language_named(code))):
        lists = [
            formatting.series("abc"),
            formatting.series(["a", "Italia"]),
            formatting.series(["a", "otro"], last="or"),
        ]
        assert [formatting.fixed(-12345.678), formatting.percent(0.045), *lists] == expected


# A user's catalogue.


def po(*entries, code="de", plurals="nplurals=2; plural=(n != 1);"):
    """The first entry begins on line 7."""
    header = f'"Language: {code}\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n"Plural-Forms: {plurals}\\n"'
    return "\n\n".join([f'msgid ""\nmsgstr ""\n{header}', *entries]) + "\n"


def entry(english, translated, context=None):
    lines = (
        {"msgid": english, "msgstr": translated}
        if context is None
        else {"msgctxt": context, "msgid": english, "msgstr": translated}
    )
    return "\n".join(f"{key} {json.dumps(text, ensure_ascii=False)}" for key, text in lines.items())


def rules(toml):
    return entry("rules", toml, "grammar")


@pytest.mark.slow
def test_a_users_catalogue_is_used_and_what_it_lacks_stays_english(saved):
    fuzzy = "#, fuzzy\n" + entry("The items", "Falsch")
    path = saved(po(entry("Scales and items", "Skalen und Items"), fuzzy), "de.po")
    analysis = analyze(questionnaire(), language=path)
    said = words(analysis, "scales")
    assert "Skalen und Items" in said and "The items Item" in said and "usual bar of 0,70" in said
    assert '<html lang="de"' in analysis.to_html()


@pytest.mark.parametrize(
    ("translated", "fault"),
    [
        ("<b>Ohne</b>.", "lacks names"),
        ("<b>Ohne</b> %%(names)s.", "lacks names"),
        ("<b>Ohne</b> %(names?a|b)s.", "lacks names"),
        ("<b>Ohne</b> %(names dativ)s.", "lacks names"),
        ("<b>Ohne</b> %(names)s %(count)s.", "English has no count"),
        ("<b>Ohne</b> %(names)s 5 %.", "must be doubled"),
        ("Ohne %(names)s.", "same HTML tags"),
        ("<b>Ohne</b> <i>%(names)s</i>.", "same HTML tags"),
        ('<b>Ohne</b> "%(names)s".', "same HTML tags"),
    ],
)
def test_a_translation_that_loses_a_slot_or_brings_markup_is_refused_with_its_line(saved, translated, fault):
    sound = entry("<b>With</b> %(names)s.", "<b>Mit</b> %(names)s, %(rows:den )s, 5 %%.")
    with pytest.raises(ReportgenError, match=f"de.po, line 10: .*{fault}"):
        language_named(saved(po(sound, entry("<b>Without</b> %(names)s.", translated)), "de.po"))


def test_only_a_form_for_one_may_leave_the_number_out(saved):
    message = 'msgid "One item"\nmsgid_plural "%(n)s items"\nmsgstr[0] "Ein Item"'
    german = language_named(saved(po(message + '\nmsgstr[1] "%(n)s Items"'), "de.po"))
    assert german.messages.ngettext("One item", "%(n)s items", 1) == "Ein Item"
    with pytest.raises(ReportgenError, match="line 7: the translation lacks n"):
        language_named(saved(po(message, code="ja", plurals="nplurals=1; plural=0;"), "ja.po"))


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("Not a catalogue\n", "cannot be read"),
        (po(code=""), "must name its language"),
        (po(plurals="nplurals=2; plural=(n !! 1);"), "cannot be read"),
        (po().replace("utf-8", "utf-99") + "\n" + entry("a", "b"), "cannot be read"),
        (po(rules("genders = [m]")), "line 8: the grammar"),
        (po(rules("before = 3")), "line 8: the grammar"),
        (po(rules('before = { "[" = { a = "b" } }')), "line 8: the grammar"),
        (po(rules('before = { a = { "de " = "<i>" } }')), "may hold no <"),
        (po(rules('genders = ["m", "f"]'), entry("town", "Stadt, Städte, w", "noun")), "must be 'm' or 'f', not 'w'"),
        (po(entry("town", "Stadt", "noun")), "line 8: a noun must be written as: singular, plural"),
    ],
    ids=range(10),
)
def test_a_broken_catalogue_gets_a_clear_error(saved, content, fault):
    with pytest.raises(ReportgenError, match=fault):
        language_named(saved(content, "de.po"))


def test_a_language_that_babel_does_not_know_has_english_numbers_and_its_own_lists(saved):
    language = language_named(saved(po(rules('lists = { and = " ha " }'), code="qaa"), "qaa.po"))
    with speaking(speech_in(language)):
        assert (language.code, formatting.fixed(1234.5), formatting.series("ab")) == ("qaa", "1,234.50", "a ha b")


def test_an_unknown_language_is_refused():
    with pytest.raises(ReportgenError, match=r"one of 'en', 'fr', 'es', or a \.po file"):
        analyze(towns(), language="de")


# A dataset's own words.


@pytest.fixture
def settings(saved):
    saved(towns().to_csv(index=False), "project/towns.csv")
    return lambda toml: saved(f'table = "towns.csv"\n{toml}', "project/towns.toml")


def test_a_settings_file_names_only_a_catalogue_beside_it(settings, saved):
    saved(po(), "project/de.po"), saved(po(), "de.po")
    assert analyze(settings('options.language = "de.po"')).document.speech.language.code == "de"
    with pytest.raises(ReportgenError, match=r"options\.language must lie in the settings file's folder"):
        analyze(settings('options.language = "../de.po"'))


IN_FRENCH = """
title = "Our towns"
verbs = ["boast more", "boast less"]
options.note = { findings = "Read with care." }
columns.coast.levels = { north = "Up north" }
level_names = { west = "Occident" }

[translations.fr]
title = "Nos bourgades"
rows = ["bourgade", "bourgades", "f"]
verbs = ["affichent plus de", "affichent moins de"]
display_names = { rent = "Loyer" }
descriptions = { rain = "Pluie annuelle" }
level_names = { north = "Nord", south = "Midi" }
notes = { findings = "À lire avec soin." }
"""


@pytest.mark.slow
def test_a_settings_file_gives_its_words_per_language(settings):
    path = settings(IN_FRENCH)
    french, spanish = (words(path, language=code, note={"findings": "Mine."}) for code in ("fr", "es"))
    own = ["Nos bourgades", "24 bourgades", "affichent plus d", "Loyer", "Pluie annuelle", "Nord", "Midi", "avec soin"]
    assert [text for text in [*own, "Occident", "Mine."] if text not in french] == []
    assert [text for text in ("Our towns", "boast", "Read with care", "Up north") if text in french] == []
    assert [text for text in [*own, "boast"] if text in spanish] == []
    assert "Our towns" in spanish and "Read with care. Mine." in spanish


def test_the_users_title_wins_and_a_region_takes_its_languages_texts(settings, saved):
    path, canadian = settings(IN_FRENCH), saved(po(code="fr_CA"), "fr_CA.po")
    assert analyze(path, language=canadian).document.report.result.about.title == "Nos bourgades"
    assert analyze(path, language="fr", title="Mine").document.report.result.about.title == "Mine"


@pytest.mark.parametrize(
    ("toml", "fault"),
    [
        ('fr.rows = ["ville", "villes", "w"]', r"translations\.fr: rows: .*'ville' must be 'm' or 'f', not 'w'"),
        ('fr.variables = ["taux", "taux"]', r"translations\.fr: variables must be 3 texts"),
        ('fr.titel = "Villes"', r"translations\.fr: there is no key titel.*title"),
        ('fr.notes = { data = "Voir" }', r"translations\.fr: notes\.data translates no note"),
        ('fr.row_names = { a = "Un", b = "Un" }', r"translations\.fr: row_names must give each row a name of its own"),
        ('fr = "Villes"', r"translations\.fr: it must hold keys"),
        ('en.title = "Towns"', r"translations\.en: English texts"),
    ],
)
def test_a_mistake_in_translations_is_named(settings, toml, fault):
    with pytest.raises(ReportgenError, match=fault):
        analyze(settings(f"translations.{toml}"), language="fr").to_html()


@pytest.mark.slow
def test_a_plugin_without_translations_gets_neutral_words():
    own = {"rows": ("gizmo", "gizmos"), "variables": ("knob", "knobs"), "verbs": ("boast more", "boast less")}
    said = words(Dataset("gadgets", factors, **own), language="fr")
    assert "60 observations" in said and not re.search("gizmo|knob|boast", said, re.IGNORECASE)


def test_translations_load_no_data_until_the_dataset_is_built():
    calls = []
    dataset = Dataset(
        "towns", towns, translations={"fr": {"display_names": lambda: calls.append(1) or {"rent": "Loyer"}}}
    )
    check_dataset(dataset)
    assert not calls
    assert "Loyer" in analyze(dataset, language="fr").document.report.result.variables().names


@pytest.mark.parametrize("code", TRANSLATED)
@pytest.mark.parametrize("name", ["food", "food-items", "states", "states-2015", "senate", "senate-114"])
def test_a_bundled_dataset_has_all_its_words_in_each_language(name, code):
    dataset = Host(()).resolve(name)[0].opened()
    own = without_functions(dataset.translations)[code]
    for key in ("title", "introduction", "source", "verbs"):
        assert not getattr(dataset, key) or own[key] != getattr(dataset, key)
    descriptions = dataset.descriptions() if callable(dataset.descriptions) else dataset.descriptions
    assert descriptions.keys() <= own.get("descriptions", {}).keys()
    assert dataset.level_names.keys() <= own.get("level_names", {}).keys()
    assert dict(dataset.defaults().get("note", ())).keys() == own.get("notes", {}).keys()
    for key in ("rows", "variables"):
        assert key in own or language_named(code).translated_noun(getattr(dataset, key))


@pytest.mark.slow
def test_rows_have_their_translated_names_wherever_they_are_named(tmp_path):
    analysis = analyze("food", language="fr", rank=True, clusters=2, highlight="Sweden")
    texts = [*texts_of_page(analysis.to_html()), *texts_of_workbook(analysis.save(tmp_path / "food.xlsx"))]
    assert "Suède" in texts and not [text for text in texts if re.search("Germany|England|Spain|Denmark", text)]
    assert "Sweden" in analysis.scores.index


@pytest.mark.slow
def test_a_saved_settings_file_keeps_the_translations(settings):
    path = settings(IN_FRENCH)
    written, _ = spelled_out(analyze(path).loaded, path, [])
    assert tomllib.loads(as_toml(written))["translations"] == tomllib.loads(IN_FRENCH)["translations"]


# What a language leaves alone.


@pytest.mark.slow
@pytest.mark.parametrize(("source", "options"), [("states", {"clusters": 2}), (questionnaire(), {"reversed": "calm2"})])
def test_the_json_result_differs_only_in_its_command(source, options, tmp_path):
    results = {}
    for code in BUNDLED:
        results[code] = json.loads(
            analyze(source, language=code, **options).save(tmp_path / f"{code}.json").read_bytes()
        )
        command = results[code]["provenance"].pop("command")
        assert not command or f"--language {code}" in command
    assert all(results[code] == results["en"] for code in TRANSLATED)


@pytest.mark.slow
def test_an_english_build_imports_no_babel():
    script = "import sys, reportgen; reportgen.analyze('food').to_html(); sys.exit('babel' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.slow
@pytest.mark.parametrize("code", TRANSLATED)
def test_users_text_stays_text(code):
    tag = "<u>%(rows)s 5%</u>"
    own = {"title": tag, "rows": (f"a{tag}", f"a{tag}s", "f"), "variables": (tag, tag, "m"), "verbs": (tag, tag)}
    page = lxml.html.fromstring(analyze(Dataset("odd", nasty, translations={code: own}), language=code).to_html())
    assert not page.xpath("//u")
    shown = " ".join(page.xpath("//body//text()[not(ancestor::script)]"))
    assert [text for text in (*NASTY, f"a{tag}s") if text not in shown] == []
    assert "&lt;" not in shown and "&amp;" not in shown
