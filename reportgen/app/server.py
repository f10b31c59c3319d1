"""Start the page on this machine, and leave nothing behind when it ends."""

import logging
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.server import BaseWSGIServer, create_server

from reportgen.app import opening
from reportgen.app.builder import Builder
from reportgen.app.guards import LOOPBACK, MOST_UPLOAD_BYTES, Guard
from reportgen.app.routes import site
from reportgen.app.workspace import Workspace
from reportgen.errors import ReportgenError
from reportgen.frozen import frozen
from reportgen.host.plugins import Host

# Each open page keeps one waiting for its build, and each download another.
_THREADS = 8
# A form adds a little to the files that it carries.
_MOST_REQUEST_BYTES = MOST_UPLOAD_BYTES + 100_000


@frozen
class Running:
    """`address` works until the end. `first_address` works once, since other users can read a browser's arguments."""

    address: str
    first_address: str
    folder: Path


def serve(
    source: str | None,
    port: int,
    language: str | None,
    say: Callable[[str], None],
    launch: Callable[[str], object] | None,
) -> None:
    """Until the command is interrupted, which is its usual end."""
    with suppress(KeyboardInterrupt), running(source, port, language) as page:
        say(f"Open {page.address}")
        say("Ctrl-C ends the page, and deletes its copies of your files. Download your settings first.")
        if launch:
            launch(page.first_address)
        while True:
            # On Windows, only a sleep can be interrupted.
            time.sleep(60)


@contextmanager
def running(source: str | None = None, port: int = 0, language: str | None = None) -> Iterator[Running]:
    """Serve the page within the block."""
    with ExitStack() as stack:
        # Only its owner can enter such a folder.
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="reportgen-app-")))
        host = Host()
        workspace = Workspace(folder, stack.enter_context(closing(Builder())))
        workspace.speak(language or "en")
        if source:
            opening.open_source(workspace, host, source, language)
        guard = Guard()
        port = stack.enter_context(_listening(site(workspace, host, guard), port))
        door = f"http://{LOOPBACK}:{port}/?token="
        yield Running(door + guard.token, door + guard.ticket(), folder)


@contextmanager
def _listening(application: Flask, port: int) -> Iterator[int]:
    # It warns of every request that has to wait for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    sockets: dict[int, Any] = {}
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise ReportgenError(f"Port {port} cannot be used: {error.strerror}. --port 0 takes a free one.") from error
    server = create_server(
        application, sockets, sockets=[listener], threads=_THREADS, max_request_body_size=_MOST_REQUEST_BYTES
    )
    loop = Thread(target=server.run, daemon=True)
    loop.start()
    try:
        yield listener.getsockname()[1]
    finally:
        assert isinstance(server, BaseWSGIServer), "one socket has one server"
        server.task_dispatcher.shutdown()
        # The stubs of waitress take it for a number.
        trigger: Any = server.trigger
        # The loop ends once it has no sockets, which only its own thread may close.
        trigger.pull_trigger(partial(wasyncore.close_all, sockets))
        loop.join()
