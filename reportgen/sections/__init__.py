"""The report's sections. `sections/NAME.py` decides what one says, and `templates/sections/NAME.html.j2` words it.

Each module has `build(report)`, which gives its `Content`, or None if it has nothing to say.
"""

from importlib import import_module

from reportgen.claims.report import Report
from reportgen.errors import UsageError, did_you_mean
from reportgen.options import Options, flag
from reportgen.sections.content import Content

ORDER = (
    "findings",
    "data",
    "correlations",
    "variance",
    "count",
    "rotation",
    "meaning",
    "over_time",
    "maps",
    "explorer",
    "groups",
    "clusters",
    "unusual",
    "robustness",
    "added",
    "lesson",
    "methods",
    "details",
)


def sections_of(report: Report) -> dict[str, Content]:
    """The sections that apply, in order."""
    built = {name: import_module(f"reportgen.sections.{name}").build(report) for name in ORDER}
    return {name: content for name, content in built.items() if content is not None}


def check_section_names(options: Options) -> None:
    for option, names in (("skip", options.skip), ("note", dict(options.note))):
        for name in names:
            if name not in ORDER:
                raise UsageError(f"{flag(option)}: there is no section {name!r}. {did_you_mean(name, ORDER)}")
