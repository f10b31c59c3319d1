"""The page's addresses. A GET changes nothing; a POST makes one change, and sends the browser back to the page."""

import json
import shutil
import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from flask import Flask, Response, abort, g, redirect, request, send_file
from werkzeug.wrappers import Response as AnyResponse

from reportgen.app import edits, opening, page
from reportgen.app.builder import Build
from reportgen.app.controls import value_from
from reportgen.app.draft import Draft, Settings, files_named
from reportgen.app.guards import MOST_UPLOAD_BYTES, REPORT_POLICY, Guard, with_safe_headers
from reportgen.app.refusals import RefusalError, refusal
from reportgen.app.workspace import Files, Refused, Workspace
from reportgen.errors import ReportgenError
from reportgen.host.plugins import Host
from reportgen.languages.language import language_named
from reportgen.languages.speech import speaking, speech_in
from reportgen.wording.templating import environment

# How long a page that asks for news of its build is kept waiting. Its clock moves on at this pace.
_NEWS_SECONDS = 1.0
_PASTED = "pasted.tsv"
_TEXTS = ("introduction", "source")
_COLUMN_KEYS = ("role", "name", "unit", "description")


def site(workspace: Workspace, host: Host, guard: Guard) -> Flask:
    app = Flask(__name__, static_folder=None)
    # Pasted cells arrive as a field of a form. The server itself refuses a larger request.
    app.config["MAX_FORM_MEMORY_SIZE"] = MOST_UPLOAD_BYTES
    _answer_in_its_language(app, workspace)
    app.before_request(guard.check)
    app.after_request(with_safe_headers)
    offer = page.offer_of(host)
    _add_pages(app, workspace, offer)
    _add_downloads(app, workspace, offer)
    _add_changes(app, workspace, offer)
    return app


def _answer_in_its_language(app: Flask, workspace: Workspace) -> None:
    @app.before_request
    def begin() -> None:
        g.speech = ExitStack()
        g.speech.enter_context(speaking(speech_in(language_named(workspace.language))))

    @app.teardown_request
    def end(_: BaseException | None) -> None:
        g.speech.close()


def _add_pages(app: Flask, workspace: Workspace, offer: page.Offer) -> None:
    @app.get("/")
    def home() -> str:
        if "wait" in request.args:
            workspace.builder.wait(_NEWS_SECONDS)
        with workspace.lock:
            return page.render(workspace, offer, page.Place.of(request.args), "refused" in request.args)

    @app.get("/page.css")
    def styles() -> Response:
        return Response(environment().get_template("app/styles.css.j2").render(), mimetype="text/css")

    @app.get("/page.js")
    def script() -> Response:
        return Response(environment().get_template("app/script.j2").render(), mimetype="text/javascript")

    @app.get("/report/<int:number>")
    def report(number: int) -> Response:
        build = workspace.builder.shown
        if not build or build.draft.number != number or not build.outcome or not build.outcome.html:
            abort(404)
        return Response(page.framed(build.outcome.html), headers={"Content-Security-Policy": REPORT_POLICY})


def _add_downloads(app: Flask, workspace: Workspace, offer: page.Offer) -> None:
    def current(number: int) -> Build:
        build = workspace.builder.current
        if not build or build.draft.number != number:
            raise refusal("outdated")
        return build

    @app.get("/download/<int:number>/<format_name>")
    def download(number: int, format_name: str) -> Response:
        if format_name not in offer.formats:
            abort(404)
        with TemporaryDirectory(dir=workspace.folder) as folder:
            written = workspace.builder.write(current(number), format_name, Path(folder))
            with written.open("rb") as content:
                return _attachment(written.name, workspace, lambda file: shutil.copyfileobj(content, file))

    @app.get("/settings/<int:number>")
    def settings(number: int) -> Response:
        draft = current(number).draft
        return _attachment(draft.path.name, workspace, lambda file: file.write(draft.text.encode()))

    @app.get("/everything/<int:number>")
    def everything(number: int) -> Response:
        draft = current(number).draft
        return _attachment(f"{draft.name}.zip", workspace, lambda file: _pack(draft, file))

    @app.errorhandler(ReportgenError)
    def not_given(error: ReportgenError) -> Response:
        language = workspace.language if isinstance(error, RefusalError) else "en"
        return Response(str(error), 409, {"Content-Language": language}, mimetype="text/plain")


def _add_changes(app: Flask, workspace: Workspace, offer: page.Offer) -> None:
    def action(act: Callable[[], None], name: str = "", then: str = "") -> None:
        """Route a change. It leads to the tab `then` or, if it is refused, back to its form."""

        def view() -> AnyResponse:
            place = page.Place.of(request.args)
            with workspace.lock:
                try:
                    act()
                except ReportgenError as error:
                    workspace.refused = Refused(_cause(), str(error), not isinstance(error, RefusalError))
                    return redirect(place.link(refused=1), 303)
            return redirect(f"/?tab={then}" if then else place.link(), 303)

        app.add_url_rule(f"/{name or act.__name__}", name or act.__name__, view, methods=["POST"])

    def settings() -> Settings:
        if workspace.draft is None:
            raise refusal("no_file")
        return workspace.draft.settings

    def edit(change: Callable[[Settings], Settings]) -> None:
        action(lambda: workspace.change(change(settings()), cause=_cause()), change.__name__)

    def paste() -> None:
        if not (cells := request.form["cells"]).strip():
            raise refusal("no_cells")
        opening.open_files(workspace, {_PASTED: lambda path: path.write_bytes(cells.encode())})

    def dataset() -> None:
        opening.open_dataset(workspace, offer.datasets.get(request.form["name"]) or abort(404))

    action(lambda: opening.open_files(workspace, _uploads()), "open", then="table")
    action(paste, then="table")
    action(dataset, then="table")
    action(lambda: opening.attach(workspace, settings(), request.form["option"], _uploads(), _cause()), "attach")
    action(lambda: workspace.speak(request.form["language"], _cause()), "language")
    action(workspace.undo)
    action(workspace.redo)

    @edit
    def option(settings: Settings) -> Settings:
        name = request.form["option"]
        return edits.with_option(settings, name, value_from(name, _texts("value")))

    @edit
    def turn(settings: Settings) -> Settings:
        return edits.with_options(settings, {name: request.form.getlist(name) for name in ("positive", "negative")})

    @edit
    def reply(settings: Settings) -> Settings:
        try:
            options = dict(json.loads(request.form["reply"]))
        except (TypeError, ValueError):
            abort(400)
        return edits.with_reply(settings, options)

    @edit
    def column(settings: Settings) -> Settings:
        keys = {key: request.form[key].strip() for key in _COLUMN_KEYS if key in request.form}
        return edits.with_columns(settings, [request.form["column"]], keys)

    @edit
    def columns(settings: Settings) -> Settings:
        names, head = request.form.getlist("column"), page.shown_outcome(workspace, workspace.builder.shown).head
        if "found" in request.form and head:
            names = [each.name for each in page.found_columns(head, page.Place.of(request.args))]
        keys = {key: text for key in _COLUMN_KEYS if (text := request.form.get(key, "").strip())}
        if not names or not keys:
            raise refusal("nothing_chosen")
        return edits.with_columns(settings, names, {**keys, "role": None} if keys.get("role") == "auto" else keys)

    @edit
    def row(settings: Settings) -> Settings:
        is_kept = "keep" in request.form
        return edits.with_row(settings, request.form["keep" if is_kept else "drop"], is_kept)

    @edit
    def aim(settings: Settings) -> Settings:
        return edits.with_aim(settings, request.form["aim"])

    @edit
    def component(settings: Settings) -> Settings:
        return edits.with_component_name(settings, request.form["component"], request.form["name"])

    @edit
    def texts(settings: Settings) -> Settings:
        for key in _TEXTS:
            if key in request.form:
                settings = edits.with_text(settings, key, _texts(key)[0])
        return settings

    @edit
    def forget(settings: Settings) -> Settings:
        return edits.without_names(settings)


def _cause() -> str:
    return request.args.get("cause", "")


def _texts(field: str) -> list[str]:
    """A browser sends each line break as two characters."""
    return [text.replace("\r\n", "\n") for text in request.form.getlist(field)]


def _uploads() -> Files:
    return {opening.file_name(each.filename): each.save for each in request.files.getlist("file") if each.filename}


def _attachment(name: str, workspace: Workspace, write: Callable[[IO[bytes]], object]) -> Response:
    """The server closes the file once it is sent, which deletes it."""
    file = TemporaryFile(dir=workspace.folder)  # noqa: SIM115
    write(file)
    file.seek(0)
    return send_file(file, "application/octet-stream", as_attachment=True, download_name=name)


def _pack(draft: Draft, file: IO[bytes]) -> None:
    """The settings, and all that they name."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(draft.path.name, draft.text)
        for name in dict.fromkeys(files_named(draft.settings)):
            for path in [draft.folder / name, *(draft.folder / name).rglob("*")]:
                archive.write(path, path.relative_to(draft.folder))
