import io
import os
import socket
from pathlib import Path

import cloudpickle
import pytest
from click.testing import CliRunner

from reportgen.cli import main
from reportgen.sections.report import Report
from reportgen.table.table import Store

pytest.register_assert_rewrite("drawings", "oracle", "pages")
pytest_plugins = ["browser_fixtures"]

_TRUE_LENGTH = Report.length


def pytest_configure(config):
    config.addinivalue_line("markers", "default_length: reads the report that users get, and not the full one")


@pytest.fixture(scope="session", autouse=True)
def full_reports():
    """Most tests check what some section says, so a report is `full` unless it is given a length."""

    def length(report):
        is_default = report.settings.length == "standard" and "length" not in report.provenance.options
        return "full" if is_default else report.settings.length

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Report, "length", property(length))
        yield


@pytest.fixture(autouse=True)
def default_length(request, monkeypatch):
    if request.node.get_closest_marker("default_length"):
        monkeypatch.setattr(Report, "length", _TRUE_LENGTH)


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    resolve = socket.getaddrinfo

    def loopback_only(host, *arguments, **keywords):
        if host not in ("127.0.0.1", "localhost"):
            raise OSError(f"tests may not reach {host}")
        return resolve(host, *arguments, **keywords)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


class _Shipper(cloudpickle.Pickler):
    def persistent_id(self, value):
        assert not isinstance(value, Store), (
            "A function that is given to a pass refers to a whole table, so it cannot be sent to a cluster. "
            "Bind what it needs to local names first."
        )


@pytest.fixture(autouse=True)
def shippable_passes(monkeypatch):
    """Every pass that any test makes must be one that could run on another machine."""

    def checked(visit):
        def visit_if_shippable(store, *arguments):
            _Shipper(io.BytesIO()).dump([each for each in arguments if callable(each)])
            return visit(store, *arguments)

        return visit_if_shippable

    for name in ("map", "reduce"):
        monkeypatch.setattr(Store, name, checked(getattr(Store, name)))


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    # Workers would see none of a test's patches, the guard against the network included.
    monkeypatch.setattr("reportgen.cli.batch.running.usable_cores", lambda: 1)

    def run(*words, status=0):
        result = CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)
        assert result.exit_code == status, result.output
        assert "Unexpected" not in result.output, result.output
        return result.output

    return run


@pytest.fixture
def saved(tmp_path):
    """Writes text or bytes to a file, and returns its path."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def downloaded():
    folder = Path(os.environ.get("REPORTGEN_DATA_DIR", "unset"))
    if not all((folder / name).is_file() for name in ("votes.csv", "statedata.rda")):
        pytest.skip("REPORTGEN_DATA_DIR does not hold the two downloaded datasets")


@pytest.fixture(scope="session")
def real_tables():
    folder = Path(os.environ.get("REPORTGEN_TEST_TABLES", "unset"))
    if not (folder / "expected.json").is_file():
        pytest.skip("REPORTGEN_TEST_TABLES does not name the folder of real tables, which are not ours to ship")
    return folder


@pytest.fixture(scope="session")
def cases():
    """The analyses that the tests of sentences, figures and tables share. Each is made on first use."""
    from oracle import Cases

    return Cases()


@pytest.fixture(params=["shops", "whitened", "unscaled", "states", "food", "wide"])
def case(request, cases):
    return getattr(cases, request.param)


@pytest.fixture(scope="session")
def fields():
    folder = Path(os.environ.get("REPORTGEN_TEST_FIELDS", "unset"))
    if not folder.is_dir():
        pytest.skip("REPORTGEN_TEST_FIELDS does not name the folder of real tables, which are not ours to ship")
    return folder
