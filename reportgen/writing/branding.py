"""Find the colours that a user's style sheet or template gives the page, so that the figures can take them."""

import cssselect2
import lxml.html

from reportgen.figures import palette
from reportgen.figures.scheme import Scheme
from reportgen.writing import css


def scheme_of(page: str) -> Scheme:
    """From `--accent` and `--opposite` as the body has them on paper. Anything that is no plain colour is left ours."""
    root = lxml.html.document_fromstring(page, parser=lxml.html.HTMLParser(huge_tree=True))
    sheets = [style.text or "" for style in root.iter("style") if css.is_for_paper(style.get("media", ""))]
    # The fonts would take long to parse.
    sheets = [sheet for sheet in sheets if "--" in sheet]
    cascade, html = css.Cascade(sheets), cssselect2.ElementWrapper.from_html_root(root)
    variables = cascade.properties(html.query("body") or html, cascade.properties(html, {}))

    def colour(name: str, ours: str) -> str:
        found = css.colour(variables.get(name, ""))
        return f"#{found.lower()}" if found else ours

    return Scheme(colour("--accent", palette.POSITIVE), colour("--opposite", palette.NEGATIVE))
