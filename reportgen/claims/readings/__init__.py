"""How a kind of data reads a component, where a list of variables would not do.

Each module has `read(report, theme)`, which gives facts for the macros `gist` and `meaning` of
`templates/kinds/NAME.j2`, or None to leave the component to the usual wording.
"""

from reportgen.options import Kind

KINDS_WITH_READINGS: tuple[Kind, ...] = ("counts", "spectra", "composition", "series", "mixed")
