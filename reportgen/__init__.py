"""Turn a table into a plainly worded report of a principal component analysis."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reportgen.api import Analysis, analyze, project
    from reportgen.errors import ReportgenError
    from reportgen.host.dataset import Dataset, Section, Transform
    from reportgen.host.downloads import download
    from reportgen.host.hookspecs import hookimpl
    from reportgen.host.kind import Kind

__all__ = [
    "Analysis",
    "Dataset",
    "Kind",
    "ReportgenError",
    "Section",
    "Transform",
    "analyze",
    "download",
    "hookimpl",
    "project",
]

# Imported on first use, so that `reportgen --help` loads no numerical library.
_HOMES = {
    "Analysis": "api",
    "analyze": "api",
    "project": "api",
    "Dataset": "host.dataset",
    "Section": "host.dataset",
    "Transform": "host.dataset",
    "Kind": "host.kind",
    "download": "host.downloads",
    "ReportgenError": "errors",
    "hookimpl": "host.hookspecs",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("reportgen.resources").VERSION
    if name not in _HOMES:
        raise AttributeError(f"module 'reportgen' has no attribute {name!r}")
    return getattr(import_module(f"reportgen.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
