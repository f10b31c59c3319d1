"""File names and commands, written so that a person can read them and a shell can run them."""

import os
import re
import shlex
import sys
from collections.abc import Iterable

STANDARD_INPUT = "-"

# Words that need no quotes in sh, cmd or PowerShell.
_BARE = re.compile(r"[A-Za-z0-9_+=:./-]+")
# Characters that one of those shells still acts on between double quotes.
_LIVE_IN_DOUBLE_QUOTES = re.compile(r'["$`\\!%\n]')
# Python keeps each byte of a file name that is not UTF-8 as one of these code points.
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def readable(text: str) -> str:
    """`text` with the stray bytes of an old file name read as Latin-1, so that it can be written as UTF-8."""
    return _STRAY_BYTE.sub(lambda stray: stray[0].encode(errors="surrogateescape").decode("latin-1"), text)


def command_line(words: Iterable[str]) -> str:
    """A command that suits every usual shell if its words allow that, and otherwise this system's shell."""
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if _BARE.fullmatch(word):
        return word
    if _STRAY_BYTE.search(word):
        return "$'" + "".join(map(_escaped_byte, os.fsencode(word))) + "'"
    if not _LIVE_IN_DOUBLE_QUOTES.search(word):
        return f'"{word}"'
    if sys.platform == "win32":
        return _quoted_for_cmd(word)
    return shlex.quote(word)


def _escaped_byte(byte: int) -> str:
    return chr(byte) if _BARE.fullmatch(chr(byte)) else f"\\x{byte:02x}"


def _quoted_for_cmd(word: str) -> str:
    # cmd expands %NAME% even between quotes, so each % stands outside them, behind a caret.
    pieces = []
    for piece in word.split("%"):
        # A backslash is an escape only just before a quote, and a doubled quote stands for one.
        piece = re.sub(r'(\\+)(?="|\Z)', r"\1\1", piece).replace('"', '""')
        pieces.append(f'"{piece}"' if piece else "")
    return "^%".join(pieces)
