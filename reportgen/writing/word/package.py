"""Start a Word file that says nothing of who made it or when, and save it as the same bytes every time."""

import io
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import docx
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE

from reportgen.writing.word.markup import w

# python-docx's blank document also has a thumbnail, and the settings and statistics of the machine that made it.
_NEEDED_PARTS = (
    RELATIONSHIP_TYPE.OFFICE_DOCUMENT,
    RELATIONSHIP_TYPE.CORE_PROPERTIES,
    RELATIONSHIP_TYPE.STYLES,
    RELATIONSHIP_TYPE.NUMBERING,
    RELATIONSHIP_TYPE.SETTINGS,
    RELATIONSHIP_TYPE.THEME,
    RELATIONSHIP_TYPE.FONT_TABLE,
)
# python-docx refuses a longer property.
_LONGEST_PROPERTY = 255
# Word 2013 and later. With less, Word opens the file in compatibility mode.
_WORD_VERSION = 15


def blank_document(title: str, author: str, language: str) -> Document:
    document = docx.Document()
    for relationships in (document.part.package.rels, document.part.rels):
        for key, relationship in list(relationships.items()):
            if relationship.reltype not in _NEEDED_PARTS:
                del relationships[key]
    properties = document.core_properties
    del properties._element[:]
    # Word puts the editor's name here, which tells a later build that the file is no longer ours to replace.
    properties.last_modified_by = "reportgen"
    properties.title = title[:_LONGEST_PROPERTY]
    if author:
        properties.author = author[:_LONGEST_PROPERTY]
    properties.language = language[:_LONGEST_PROPERTY]
    mode = w(
        "compatSetting", name="compatibilityMode", uri="http://schemas.microsoft.com/office/word", val=_WORD_VERSION
    )
    document.settings.element[:] = [w("compat", mode), w("doNotAutoCompressPictures")]
    return document


def save(document: Document, file: IO[bytes]) -> None:
    """python-docx stamps each part with the time, so they are packed again without it."""
    stamped = io.BytesIO()
    document.save(stamped)
    with ZipFile(stamped) as source, ZipFile(file, "w") as target:
        for name in source.namelist():
            is_compressed = name.startswith("word/media/") and not name.endswith(".svg")
            target.writestr(ZipInfo(name), source.read(name), ZIP_STORED if is_compressed else ZIP_DEFLATED)
