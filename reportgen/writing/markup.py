"""What the page embeds: figures, its script's hash and the user's styles."""

import base64
import hashlib
import re
from pathlib import Path

from markupsafe import Markup, escape

from reportgen.errors import ReportgenError
from reportgen.figures.specs import Drawing


def inline_svg(drawing: Drawing, description: str) -> Markup:
    """The figure with its text alternative, which the PDF's tags take from the title element."""
    opening, rest = drawing.svg.split(">", 1)
    text = escape(Markup(description).striptags() if isinstance(description, Markup) else description)
    opening = re.sub(r' (width|height)="[^"]*"', "", opening)
    sizes = f"--width: {drawing.width:g}; --legible: {drawing.legible_width}px"
    return Markup(f'{opening} role="img" aria-label="{text}" style="{sizes}"><title>{text}</title>{rest}')


def script_hash(script: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def user_css(path: Path | None) -> Markup:
    try:
        css = path.read_text("utf-8-sig") if path else ""
    except (OSError, UnicodeError) as error:
        raise ReportgenError(
            f"--css: {path} cannot be read as UTF-8 text ({getattr(error, 'strerror', error)})."
        ) from error
    return Markup(css.replace("</", "<\\/"))
