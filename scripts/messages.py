"""Bring the catalogues up to date with the messages in the templates and the code.

Usage: uv run python scripts/messages.py
"""

import sys
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parents[1]
LANGUAGES = ROOT / "reportgen" / "languages"
# Only the first arguments are messages. The context, where there is one, comes first.
KEYWORDS = {"_": None, "gettext": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2), "npgettext": ((1, "c"), 2, 3)}
METHODS = [("**.j2", "jinja2.ext:babel_extract"), ("languages/*.py", "ignore"), ("**.py", "python")]
OPTIONS = {"**.j2": {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}}
GRAMMAR = "The language's genders, and the small words that change before certain letters. See docs/languages.md."


def messages():
    """Every message, in the order of the files."""
    catalogue = Catalog(project="reportgen", charset="utf-8")
    catalogue.add("rules", context="grammar", auto_comments=[GRAMMAR])
    for folder in ("templates", "reportgen"):
        for file, _, message, comments, context in extract_from_dir(
            ROOT / folder, METHODS, OPTIONS, KEYWORDS, ["Translators:"], strip_comment_tags=True
        ):
            catalogue.add(message, context=context, locations=[(f"{folder}/{file}", None)], auto_comments=comments)
    return catalogue


def waiting_in(catalogue):
    """The messages that are fuzzy, or lack a translation or one of its plural forms."""
    return [each for each in catalogue if each.id and (each.fuzzy or not each.string or not all(each.string))]


def save(catalogue, path):
    # Our slots can choose an ending, which gettext's own tools would take for a mistake.
    for message in catalogue:
        message.flags -= {"python-format", "python-brace-format"}
    with path.open("wb") as file:
        write_po(file, catalogue, width=120, include_lineno=False, ignore_obsolete=True)


def main():
    template = messages()
    for path in sorted(LANGUAGES.glob("*.po")):
        with path.open("rb") as file:
            catalogue = read_po(file)
        catalogue.update(template, update_creation_date=False)
        save(catalogue, path)
        print(f"{path.name}: {len(catalogue)} messages, {len(waiting_in(catalogue))} to translate")


if __name__ == "__main__":
    sys.exit(main())
