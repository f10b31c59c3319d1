"""The report's sections. `sections/NAME.py` decides what one says, and `templates/sections/NAME.html.j2` words it.

Each module has `build(report)`, which gives its `Content`, or None if it has nothing to say.
"""

from collections.abc import Mapping
from importlib import import_module

from reportgen.errors import UsageError, did_you_mean
from reportgen.options import Kind, Options, flag
from reportgen.sections.content import Content
from reportgen.sections.report import Report

ORDER = (
    "findings",
    "comparison",
    "data",
    "spectra",
    "depth",
    "correlations",
    "ratios",
    "variance",
    "count",
    "rotation",
    "scales",
    "meaning",
    "over_time",
    "features",
    "levels",
    "ranking",
    "maps",
    "explorer",
    "groups",
    "traits",
    "clusters",
    "unusual",
    "robustness",
    "added",
    "lesson",
    "methods",
    "details",
)
_ONLY_FOR: Mapping[str, Kind] = {
    "over_time": "series",
    "depth": "counts",
    "features": "counts",
    "traits": "counts",
    "spectra": "spectra",
    "ratios": "composition",
    "levels": "mixed",
}
# Neighbouring channels, parts of a whole, and thousands of genes in a few samples all correlate for no reason of
# interest. The lesson is drawn from such a pair.
_GIVE_WAY: Mapping[Kind, tuple[str, ...]] = {
    "counts": ("correlations", "lesson", "groups"),
    "spectra": ("correlations", "lesson"),
    "composition": ("correlations", "lesson"),
}


def sections_of(report: Report) -> dict[str, Content]:
    """The sections that apply, in order."""
    kind = report.settings.kind
    names = [name for name in ORDER if _ONLY_FOR.get(name, kind) == kind and name not in _GIVE_WAY.get(kind, ())]
    built = {name: import_module(f"reportgen.sections.{name}").build(report) for name in names}
    return {name: content for name, content in built.items() if content is not None}


def check_section_names(options: Options) -> None:
    for option, names in (("skip", options.skip), ("note", dict(options.note))):
        for name in names:
            if name not in ORDER:
                raise UsageError(f"{flag(option)}: there is no section {name!r}. {did_you_mean(name, ORDER)}")
