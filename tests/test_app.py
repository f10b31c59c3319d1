"""The local page, through HTTP, on a server of this module's own."""

import io
import json
import os
import random
import re
import signal
import socket
import stat
import subprocess
import sys
import threading
import time
import tomllib
import zipfile
from http.client import HTTPConnection
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pandas as pd
import psutil
import pytest
import requests
from local_page import Client, texts
from tables import factors, towns

from reportgen.app import builder, edits, jobs
from reportgen.app.controls import OFFERED, controls_for, value_from
from reportgen.app.draft import Draft
from reportgen.app.guards import MOST_UPLOAD_BYTES, Guard
from reportgen.app.routes import site
from reportgen.app.server import running
from reportgen.app.workspace import Workspace
from reportgen.errors import ReportgenError
from reportgen.host.columns import ROLES
from reportgen.host.plugins import Host
from reportgen.host.settings_file import as_toml, dataset_of
from reportgen.options import DECLARED, checked

slow = pytest.mark.slow
TOWNS = towns().to_csv(index=False)
LABEL, FIRST_TOWN = towns().columns[0], towns().iloc[0, 0]
NUMBERS = list(towns().select_dtypes("number"))


@pytest.fixture(scope="module")
def server():
    with running() as started:
        yield started


@pytest.fixture(scope="module")
def client(server):
    made = Client(server)
    with made.session:
        yield made


@pytest.fixture
def opened(client):
    client.post("/open", {"towns.csv": TOWNS})
    return client


def settings_of(client):
    page = client.get("/?tab=download").text
    return tomllib.loads(client.get(re.search(r"/settings/\d+", page)[0]).text)


@pytest.fixture(scope="module")
def routes():
    """Every method of every route, and an address that has none."""
    rules = site(Workspace(None, None), Host(), Guard()).url_map.iter_rules()
    found = [(method, re.sub("<.*?>", "1", rule.rule)) for rule in rules for method in rule.methods]
    assert {("GET", "/report/1"), ("POST", "/option")} <= set(found)
    return [*found, ("GET", "/nowhere"), ("PUT", "/")]


def status(client, method, path, **headers):
    """Of a request that is in order but for these `headers`. None takes one away."""
    [(name, token)] = client.session.cookies.items()
    address = urlsplit(client.origin)
    usual = {"Host": address.netloc, "Cookie": f"{name}={token}", "Origin": client.origin}
    sent = usual | {name.replace("_", "-"): value for name, value in headers.items()}
    connection = HTTPConnection(address.hostname, address.port)
    try:
        connection.request(method, path, headers={name: value for name, value in sent.items() if value is not None})
        return connection.getresponse().status
    finally:
        connection.close()


@slow
class TestGuards:
    def test_a_request_that_is_in_order_passes(self, client, routes):
        assert 403 not in {status(client, *route) for route in routes}
        port = urlsplit(client.origin).port
        assert status(client, "POST", "/redo", Host=f"localhost:{port}", Origin=f"http://localhost:{port}") == 303

    def test_every_route_needs_the_token(self, client, routes):
        [name] = client.session.cookies.keys()
        for cookie in (None, f"{name}=", f"{name}=wrong", f"{name}=\xe9"):
            assert {status(client, *route, Cookie=cookie) for route in routes} == {403}
        for token in ("", "wrong"):
            assert {status(client, method, f"{path}?token={token}", Cookie=None) for method, path in routes} == {403}

    def test_every_route_needs_a_local_host(self, client, server, routes):
        port = urlsplit(client.origin).port
        for host in (f"example.test:{port}", f"localhost.example.test:{port}", "127.0.0.1", f"127.0.0.1:{port + 1}"):
            assert {status(client, *route, Host=host, Origin=f"http://{host}") for route in routes} == {403}
            assert status(client, "GET", f"/?{urlsplit(server.address).query}", Host=host) == 403

    def test_every_change_needs_our_origin(self, client, routes):
        changes = [route for route in routes if route[0] not in ("GET", "HEAD")]
        for origin in (None, "null", "http://example.test", "http://127.0.0.1", f"{client.origin}0"):
            assert {status(client, *route, Origin=origin) for route in changes} == {403}

    def test_no_route_answers_another_page(self, client, routes):
        for whence in ("same-site", "cross-site"):
            assert {status(client, *route, Sec_Fetch_Site=whence) for route in routes} == {403}

    def test_the_browsers_address_works_once_and_the_cookie_is_hidden(self, client, server):
        path = f"/?{urlsplit(server.first_address).query}"
        assert [status(client, "GET", path, Cookie=None) for _ in range(2)] == [200, 403]
        cookie = client.session.get(server.address).headers["Set-Cookie"]
        assert "HttpOnly" in cookie and "SameSite=Strict" in cookie

    def test_it_listens_on_loopback_only(self, client):
        port = urlsplit(client.origin).port
        listening = [each.laddr for each in psutil.Process().net_connections() if each.status == psutil.CONN_LISTEN]
        assert [each.ip for each in listening if each.port == port] == ["127.0.0.1"]

    def test_too_large_an_upload_is_refused_unread(self, client):
        assert status(client, "POST", "/open", Content_Length=str(2 * MOST_UPLOAD_BYTES)) == 413
        assert "1,000\xa0MB" in client.page("start").text_content()

    def test_the_report_is_sandboxed_and_the_page_runs_no_other_script(self, opened):
        sandbox = opened.report().headers["Content-Security-Policy"].split(";")[0].split()
        assert sandbox == ["sandbox", "allow-scripts", "allow-downloads"]
        assert set(opened.page().xpath("//iframe/@sandbox")) == {"allow-scripts allow-downloads"}
        policy = opened.get("/").headers["Content-Security-Policy"]
        assert "script-src 'self';" in policy and "frame-ancestors 'none'" in policy

    def test_no_request_names_a_path_a_template_a_plugin_or_a_scheduler(self, opened, saved):
        outside = str(saved(TOWNS, "outside.csv"))
        for name in ("metadata", "codebook", "compare", "css", "templates", "plugins_dir", "scheduler", "--templates"):
            for value in (outside, "../towns.csv", "tcp://example.test:8786"):
                opened.refused("/option?cause=turn", option=name, value=value)
                opened.refused("/reply?cause=turn", reply=json.dumps({name: value}))
        opened.refused("/attach?cause=turn", {"a.csv": TOWNS}, option="templates")
        with pytest.raises(requests.HTTPError, match="404"):
            opened.post("/dataset", name=outside)
        assert opened.get(opened.link("html").replace("html", "..%2Fx.html")).status_code == 404
        assert settings_of(opened) == {"table": "towns.csv"}

    def test_uploaded_settings_reach_no_file_but_the_uploads(self, opened, saved):
        outside = str(saved(TOWNS, "outside.csv"))
        for key in ("metadata", "--codebook", "compare", "css"):
            settings = as_toml({"table": "towns.csv", "options": {key: outside}})
            assert "“outside.csv”" in opened.refused("/open?cause=saved", {"s.toml": settings})
        for key, value in (("templates", "."), ("scheduler", "tcp://example.test:8786"), ("plugins_dir", ".")):
            settings = as_toml({"table": "towns.csv", "options": {key: value}})
            assert key in opened.refused("/open?cause=saved", {"s.toml": settings})
        opened.post("/open", {"s.toml": as_toml({"table": outside, "title": "Mine"})})
        assert settings_of(opened) == {"table": "towns.csv", "title": "Mine"}

    def test_an_upload_is_never_run_and_stays_in_the_folder(self, opened, server, tmp_path):
        program = f"open({str(tmp_path / 'ran')!r}, 'w')"
        for name in ("x.py", "x.PY", "x.py. "):
            assert "program" in opened.refused("/open?cause=saved", {name: program})
        opened.change("/open", {"x.py:name": program})
        opened.change("/open", {f"../../..{tmp_path}/t.csv": TOWNS})
        assert not list(tmp_path.iterdir())
        assert settings_of(opened) == {"table": "t.csv"}
        assert stat.S_IMODE(server.folder.stat().st_mode) == 0o700

    def test_cells_and_names_stay_text(self, client):
        markup = "'\"><marquee id=x>{{ 7*7 }}"
        table = towns().rename(columns={NUMBERS[0]: markup}).replace(FIRST_TOWN, markup)
        client.post("/open", {"a'&amp; {{ 7+7 }}.csv": table.to_csv(index=False)})
        client.change("/option", option="title", value=markup)
        for tab in ("table", "rows", "analysis", "report", "download"):
            page = client.page(tab, search="marquee")
            assert not page.xpath("//marquee")
            assert texts(page, "//h1") == ["a'&amp; {{ 7+7 }}.csv"]
            assert markup in [*texts(page, "//bdi"), *page.xpath("//@value")] or tab == "download"
        assert "<marquee" not in client.report().text


@slow
def test_the_settings_and_their_command_build_the_same_bytes(client, tmp_path):
    client.post("/open", {"our towns.v2.csv": TOWNS})
    about = pd.DataFrame({LABEL: towns()[LABEL], "side": ["east", "west"] * (len(towns()) // 2)})
    client.post("/attach", {"about.csv": about.to_csv(index=False)}, option="metadata")
    client.post("/column", column=NUMBERS[0], name="Größe", unit="m²")
    client.post("/row", drop=FIRST_TOWN)
    client.post("/aim", aim="ranking")
    client.post("/texts", introduction='Two "lines".\r\n\r\nHere.')
    client.change("/option", option="length", value="brief")
    zipfile.ZipFile(io.BytesIO(client.download("everything"))).extractall(tmp_path)
    assert (tmp_path / "our towns.v2.toml").read_bytes() == client.download("settings")
    [command] = texts(client.page("download"), "//*[@id='command']")
    command = command.replace("reportgen", f'"{sys.executable}" -m reportgen', 1)
    subprocess.run(f"{command} -f json,xlsx", shell=True, cwd=tmp_path, check=True, capture_output=True)
    for name in ("html", "json", "xlsx"):
        assert (tmp_path / "reports" / f"our towns.v2.{name}").read_bytes() == client.download(name)
    assert "Größe" in client.report().text
    figures = zipfile.ZipFile(io.BytesIO(client.download("figures"))).namelist()
    assert {".svg", ".pdf", ".png"} <= {Path(name).suffix for name in figures}

    before = client.download("html")
    client.post("/dataset", name="food")
    client.change("/open", {path.name: path.read_bytes() for path in tmp_path.glob("*.*")})
    assert client.download("html") == before


@slow
def test_a_bundled_dataset_keeps_its_words(client):
    client.change("/dataset", name="states")
    assert all(text in client.report().text for text in ("The US states in 1977", "Life expectancy", "Frost days"))
    assert "states-2015" not in client.page("start").xpath("//button/@value")


@slow
def test_an_old_link_gives_no_file_and_a_change_can_be_undone(opened):
    links = [opened.link(name) for name in ("html", "settings", "everything")]
    opened.post("/option", option="title", value="Newer")
    assert [opened.get(link).status_code for link in links] == [409] * 3
    assert "<h1>Newer</h1>" in opened.report().text
    opened.post("/undo")
    assert "Newer" not in opened.report().text
    opened.post("/redo")
    assert b"<h1>Newer</h1>" in opened.download("html")


@slow
def test_an_error_stands_beside_its_cause_and_loses_nothing(opened):
    path = "/option?tab=analysis&cause=option-components"
    assert "“Number of components” must be a whole number" in opened.refused(path, option="components", value="many")
    assert settings_of(opened) == {"table": "towns.csv"}
    opened.post(path, option="components", value="99")
    page = opened.page("analysis")
    assert "not 99" in texts(page, "//*[@id='option-components']/*[@class='problem']")[0]
    assert page.xpath("//*[@id='frames']/@data-report") == [""]
    assert len(opened.page().xpath("//*[@id='column-list']/li")) == len(towns().columns)


def _with_first(cell, every):
    table = towns().astype({NUMBERS[0]: object})
    table.loc[::every, NUMBERS[0]] = cell
    return table


@slow
@pytest.mark.parametrize(
    ("table", "choices"),
    [
        (_with_first("unsure", 2), ["These texts mark gaps", "The column holds groups", "Set the column aside"]),
        (
            towns().melt(LABEL, NUMBERS, "measure"),
            ["Spread the table out, with a column for each measure"],
        ),
    ],
    ids=["mixed", "long"],
)
def test_a_stop_is_a_question_whose_choices_lead_on(client, table, choices):
    page = client.change("/paste", cells=table.to_csv(index=False, sep="\t"))
    assert texts(page, "//*[@id='choice']/button") == choices
    for reply in page.xpath("//*[@id='choice']/button/@value"):
        assert not client.change("/reply", reply=reply).xpath("//*[@id='stop']")
        client.post("/undo")


@slow
def test_a_component_that_every_variable_rises_with_turns_and_turns_back(client):
    client.change("/open", {"f.csv": factors(60, (5,)).to_csv(index=False)})
    for said in ("It falls with", "It rises with"):
        fields = client.page("analysis").xpath("//form[contains(@action, '/turn')]//input")
        client.change("/turn", **{field.name: field.value for field in fields})
        assert said in client.page("analysis").xpath("string(//form[contains(@action, '/turn')])")


def test_the_sheets_are_offered(client):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        towns().to_excel(writer, sheet_name="Old", index=False)
        towns().drop(columns=NUMBERS[0]).to_excel(writer, sheet_name="New", index=False)
    client.change("/open", {"towns.xlsx": book.getvalue()})
    page = client.change("/option", option="sheet", value="New")
    assert [(each.get("value"), each.get("aria-pressed")) for each in page.xpath("//*[@id='sheet']//button")] == [
        ("Old", "false"),
        ("New", "true"),
    ]
    assert NUMBERS[0] not in texts(page, "//*[@class='pick']")


@slow
def test_many_columns_change_at_once_and_a_screenful_is_sent(client):
    rng = random.Random(0)
    wide = pd.DataFrame({f"{prefix}_{n}": [rng.gauss(0, 1) for _ in range(8)] for prefix in "ab" for n in range(60)})
    client.change("/open", {"wide.csv": wide.to_csv(index=False)})
    page = client.change("/columns?search=B_", found="all", role="aside")
    assert texts(page, "//*[@id='roles']/a") == ["All 120", "Measurement 60", "Set aside 60"]
    assert len(page.xpath("//*[@id='column-list']/li")) == 40
    assert texts(client.page(role="aside", start=40), "//*[@class='pick']") == [f"b_{n}" for n in range(40, 60)]


@slow
def test_one_of_two_rows_of_a_name_is_left_out_and_a_total_brought_back(client):
    table = towns()[[LABEL, *NUMBERS]].replace(towns().iloc[1, 0], FIRST_TOWN)
    table.loc[len(table)] = ["Total", *table[NUMBERS].sum()]
    client.post("/open", {"towns.csv": table.to_csv(index=False)})
    client.post("/column", column=LABEL, role="label")

    def labels():
        return texts(client.page("rows"), "//*[@id='row-list']//tbody//th")

    assert labels().count(FIRST_TOWN) == 2
    client.post("/row", drop=client.page("rows").xpath("//*[@id='row-list']//button/@value")[1])
    assert labels().count(FIRST_TOWN) == 1
    for label in client.page("rows").xpath("//*[@id='dropped']//button/@value"):
        client.post("/row", keep=label)
    assert settings_of(client)["options"] == {"keep_row": ["Total"]}


@slow
def test_every_offered_option_has_a_control_or_a_place_of_its_own(opened):
    pages = [opened.page(tab) for tab in ("table", "rows", "analysis", "report")]
    controlled = {name for page in pages for name in page.xpath("//input[@name='option']/@value")}
    placed = {"rank", "language", "exclude_row", "keep_row", *ROLES.values()}
    assert DECLARED.keys() - controlled - placed == {"templates", "scheduler"}


def test_a_control_gives_back_what_it_shows():
    options = {"delimiter": "\t", "center": False, "note": [["data", "Hi"]], "pivot": ["a", "b"], "skip": ["x", "y"]}
    options |= {"clusters": 3, "scale": "none", "variance": 0.9}
    shown = {name: list(chain(*control.entries)) for name, control in controls_for(options).items()}
    assert checked({name: value_from(name, shown[name]) for name in OFFERED}) == checked(options)


def test_any_run_of_changes_to_roles_leaves_sound_settings_in_which_the_last_wins(saved):
    rng, path = random.Random(1), saved(TOWNS).with_suffix(".toml")
    settings = {"table": "table.csv"}
    for _ in range(150):
        name, role = rng.choice("abcd"), rng.choice(list(ROLES))
        if rng.random() < 0.5:
            settings = edits.with_columns(settings, [name], {"role": role})
        else:
            settings = edits.with_reply(settings, {ROLES[role]: [name] if DECLARED[ROLES[role]].repeats else name})
        dataset = dataset_of(tomllib.loads(as_toml(settings)), path)
        given = {each for each, option in ROLES.items() if name in (dataset.defaults().get(option) or ())}
        assert given | {dataset.columns.get(name, {}).get("role", role)} == {role}
        assert role in given or name in dataset.columns


def _no_warm_up():
    pass


def _fit_as_told(draft):
    (draft.folder / str(draft.number)).write_text(str(os.getpid()))
    if draft.cause == "dies":
        os._exit(3)
    time.sleep(600 if draft.cause == "endless" else 0)
    return jobs.Outcome(html=draft.cause)


@slow
def test_a_newer_change_ends_a_long_build_and_a_death_is_a_stop(monkeypatch, tmp_path):
    monkeypatch.setattr(builder, "jobs", SimpleNamespace(warm_up=_no_warm_up, fit=_fit_as_told, write=None))
    monkeypatch.setattr(builder, "_GRACE_SECONDS", 0.1)
    made, refusals = builder.Builder(), []

    def built(number, cause):
        made.build(Draft(number, tmp_path, {"table": "t.csv"}, cause))
        return made.current

    def download(build):
        with pytest.raises(ReportgenError, match="settings have changed") as refused:
            made.write(build, "html", tmp_path)
        refusals.append(refused)

    try:
        endless = built(1, "endless")
        (waiting := threading.Thread(target=download, args=[endless])).start()
        while not (tmp_path / "1").exists():
            time.sleep(0.05)
        assert built(2, "quick").future.result(120).html == "quick"
        waiting.join()
        assert refusals and endless.outcome is None
        assert not psutil.pid_exists(int((tmp_path / "1").read_text()))
        assert "status 3" in built(3, "dies").future.result(120).stop.message
        assert (tmp_path / "3").read_text() == (tmp_path / "2").read_text()
    finally:
        made.close()


@slow
def test_the_command_opens_its_source_and_leaves_nothing(saved, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    words = [sys.executable, "-m", "reportgen", "app", saved(TOWNS), "--no-open"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env={**os.environ, "TMPDIR": str(scratch)}) as app:
        try:
            client = Client(SimpleNamespace(address=app.stdout.readline().split()[-1]))
            with client.session:
                assert "<h1><bdi>table.csv" in client.get("/").text
            assert list(scratch.glob("*/*/table.csv"))
            workers = psutil.Process(app.pid).children()
        finally:
            app.send_signal(signal.SIGTERM)
        assert app.wait(60) == 0
    assert not list(scratch.iterdir())
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(workers, 5)[1])


@slow
def test_a_taken_port_is_a_plain_error():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ReportgenError, match="--port 0"):
        running(port=taken.getsockname()[1]).__enter__()


@slow
def test_other_commands_do_not_load_the_page():
    code = "import sys, reportgen.cli; print({'flask', 'waitress', 'reportgen.app'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
