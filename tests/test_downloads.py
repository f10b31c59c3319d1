"""`download()`, against a server on this machine."""

import hashlib
import http.server
import os
import threading

import pytest

from reportgen import ReportgenError, download
from reportgen.errors import NotDownloadedError
from reportgen.host.downloads import downloads

OLD, NEW = b"a,b\n2023,1\n", b"a,b\n2024,2\n"
CUT_SHORT = "cut short"


def sha256(content):
    return hashlib.sha256(content).hexdigest()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        failure = self.server.failures.pop(0) if self.server.failures else None
        if isinstance(failure, int):
            self.send_error(failure)
            return
        content = OLD if "2023" in self.path else NEW
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[:3] if failure == CUT_SHORT else content)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("REPORTGEN_DATA_DIR", str(tmp_path / "kept"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("reportgen.host.downloads.RETRY_SECONDS", (0, 0))
    return tmp_path / "kept"


@pytest.fixture
def server():
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.asked, httpd.failures, httpd.url = [], [], f"http://127.0.0.1:{httpd.server_port}"
        threading.Thread(target=httpd.serve_forever, args=[0.01]).start()
        yield httpd
        httpd.shutdown()


def test_files_with_one_name_are_kept_apart_and_each_fetched_once(server):
    for _ in range(2):
        old = download(f"{server.url}/2023/data.csv", sha256(OLD))
        new = download(f"{server.url}/2024/data.csv", sha256(NEW).upper())
        assert (old.read_bytes(), new.read_bytes(), old.name, new.name) == (OLD, NEW, "data.csv", "data.csv")
    assert len(server.asked) == 2


def test_a_damaged_copy_is_fetched_again(server):
    download(f"{server.url}/data.csv", sha256(NEW)).write_text("damaged")
    assert download(f"{server.url}/data.csv", sha256(NEW)).read_bytes() == NEW


def test_a_file_put_there_by_hand_is_used_only_if_it_is_the_right_one(server, folder, saved):
    by_hand = saved(OLD, "kept/data.csv")
    assert download(f"{server.url}/2023/data.csv", sha256(OLD)) == by_hand
    assert (server.asked, list(folder.iterdir())) == ([], [by_hand])
    with downloads(allowed=False), pytest.raises(NotDownloadedError, match="checksum differs"):
        download(f"{server.url}/2024/data.csv", sha256(NEW))
    assert download(f"{server.url}/2024/data.csv", sha256(NEW)).read_bytes() == NEW
    assert by_hand.read_bytes() == OLD


def test_the_wrong_bytes_are_not_kept(server, folder):
    with pytest.raises(ReportgenError, match="checksum"):
        download(f"{server.url}/data.csv", sha256(OLD))
    assert not [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize("failures", [[503, 500], [429], [CUT_SHORT]])
def test_passing_failures_are_retried(failures, server):
    server.failures += failures
    assert download(f"{server.url}/data.csv", sha256(NEW)).read_bytes() == NEW


@pytest.mark.parametrize(("status", "attempts"), [(404, 1), (403, 1), (503, 3)])
def test_the_error_gives_the_status(status, attempts, server):
    server.failures += [status] * 5
    with pytest.raises(ReportgenError, match=f"HTTP {status}"):
        download(f"{server.url}/data.csv", sha256(NEW))
    assert len(server.asked) == attempts


def test_a_folder_that_cannot_be_written_is_named(server, saved):
    saved("a file, not a folder", "kept")
    with pytest.raises(ReportgenError, match=r"kept.*: Not a directory"):
        download(f"{server.url}/data.csv", sha256(NEW))


def test_a_hash_that_is_none_is_refused(server):
    with pytest.raises(ReportgenError, match="64 hexadecimal digits"):
        download(f"{server.url}/data.csv", "../elsewhere")


def test_offline_the_error_gives_the_address_and_the_place(cli, folder):
    output = cli("build", "senate-114", status=1)
    assert "/data/votes.csv" in output and str(folder / "votes.csv") in output


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX permissions")
@pytest.mark.parametrize(("umask", "mode"), [(0o002, 0o664), (0o077, 0o600)])
def test_a_download_respects_the_umask(umask, mode, server):
    usual = os.umask(umask)
    try:
        path = download(f"{server.url}/2023/data.csv", sha256(OLD))
    finally:
        os.umask(usual)
    assert path.stat().st_mode & 0o777 == mode
