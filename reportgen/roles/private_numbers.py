"""Telephone, card and account numbers, and other contact details, whether they were read as numbers or as text."""

import re

import numpy as np
import polars as pl

from reportgen.arrays import Floats
from reportgen.name_words import any_word
from reportgen.roles import lexicon
from reportgen.roles.columns import Column, share_matching
from reportgen.roles.decisions import Guess
from reportgen.roles.evidence import CLOCKS

_PRIVATE = Guess("aside", "private")

# Names that mean nothing else, and names that may as well head visits by "Mobile" or sales by "Card".
_SURELY = (
    "(?:tele|cell|mobile|home|work)?phones?(?:no|num|number)?|tel|tlf|fax|msisdn|whatsapp|téléphone|tel[eé]fono?|"
    "telefone|telefoon|telefonnummer|телефон|电话|電話|手机号?|ssn|social security|passport|iban|mrn|nhs|"
    "medical record|national (?:id|insurance)|aadhaa?r|cpf|kontonummer|acc(?:oun)?t(?:no|num|number|id)|"
    "card(?:no|num|number)"
)
_PERHAPS = "mobile|mob|cell|handy|landline|contact|acc|acct|account|konto|compte|cuenta|bank|card|cc|pan|routing|policy"
_NUMBER = r"(?:no|nr|num|number|n|id|code)"
_PLACE = r"(?:home|work|office|mobile|cell|primary|secondary|\d+)"
_SURE_NAME = re.compile(rf"\b(?:{_SURELY})(?: {_NUMBER})?(?: {_PLACE})?$|\b(?:{_PERHAPS}) {_NUMBER}(?: {_PLACE})?$")
# Even four digits under these names are part of such a number.
_SHORT_NAME = re.compile(rf"^(?:acc|acct|account|konto|card)(?: {_NUMBER})?$|\bcard last (?:4|four)\b")
# Under these names there may be counts.
_COUNTED = re.compile(r"\b(?:cell|phones?|cards?|contacts?)\b")
POSSIBLE_NAME = re.compile(rf"\b(?:{_SURELY}|{_PERHAPS})\b")
_CONTACT_NAME = re.compile(r"\b(?:e ?mail|mail|address|street|ip|password|token|username|login)\b")
# A customer's number is the number of an account.
_ACCOUNT_HOLDER = re.compile(r"\b(?:cust|customer|client|member|membership|subscriber|insur\w+|taxpayer)(?:id)?\b")
# Only these words lift the veto. The lexicon's quantities are too many: they include the "credit" of a credit card.
_AMOUNT = any_word(
    r"count|total|amount|sum|size|population|pop|gdp|revenue|sales|income|assets|cost|price|value|balance|budget|"
    r"volume|cap|users|subscri\w+|views|visits|reads|bytes|usd|eur|per|^(?:n|no|num|number) \w+"
)
# Long codes that are printed on goods and maps.
_PUBLIC_CODE = re.compile(r"\b(?:ean|upc|gtin|isbn|sku|barcode|fips|geoid|tract|product|item|sample|specimen|lot)\b")

# E-mail, web and IP addresses, home folders, and the ways of writing a number that leave no doubt. One cell is enough.
_PLAINLY_PRIVATE = (
    r"[^\s@]@[^\s@]+\.\w|^(?:https?://|www\.)|^\d{1,3}(?:\.\d{1,3}){3}$|^(?:/home/|/Users/|[A-Z]:\\)"
    r"|^\d{3}-\d\d-\d{4}$|^\+\d[\d ().-]{7,}$|(?:^|\s)\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b|^0\d(?:[ .]\d\d){4}$"
    r"|\b(?:\d{4}[ -]){3}\d{4}\b|^[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?[A-Z0-9]{1,3})?$"
    r"|^(?:[*xX•]{4}[ -]?){1,3}\d{4}$"
)
# Nine or more digits however they are spaced, perhaps after a word such as "Tel" or before an extension; a local
# number as 555-0123 or 20 12 34 56. Most cells must match.
_DIALLED = (
    r"(?i)^(?:(?:tel|ph|phone|mob|cell|fax|acc|acct|a/c|card)\W{0,3})?[+('\s]*(?:\d[\s()./\-\u2013]{0,3}){9,19}"
    r"(?:,? ?(?:x|ext\.?) ?\d+)?$|^[2-9]\d\d-\d{4}$|^\d\d(?: \d\d){3}$"
)
# A laboratory's 2021-0001-03 starts with its year.
_STARTS_WITH_YEAR = r"^(?:19|20)\d\d[-/._]"
_FOUR_DIGITS = r"(?:\d\D?){4}"
_MOST_CELLS = 0.5

# Digits that a number needs under each kind of name above, and under any other.
_LEAST_DIGITS_SHORT = 4
_LEAST_DIGITS_SURE = 5
_LEAST_DIGITS_POSSIBLE = 7
_LEAST_DIGITS_UNNAMED = 9
_CARD_DIGITS = (13, 16)
# A column that was made from a row is a measurement whatever its name, unless it holds nothing below this.
LEAST_DIALLED = 10 ** (_LEAST_DIGITS_POSSIBLE - 1)
# Such numbers are of one length, where quantities spread over several; a few may be mistyped or foreign.
_LEAST_SHARE_OF_ONE_LENGTH = 0.9
# Fewer quantities than this are often of one length, and one in ten passes a card's check by luck.
_LEAST_ROWS = 10
_LEAST_CARDS = 4


def is_private_text(column: Column, mostly_distinct: bool) -> bool:
    cells = column.cells
    if holds_plainly_private(cells) or (mostly_distinct and _CONTACT_NAME.search(column.words)):
        return True
    if POSSIBLE_NAME.search(column.words) and share_matching(cells, _FOUR_DIGITS) > _MOST_CELLS:
        return True
    if mostly_distinct and _SURE_NAME.search(column.words):
        return True
    if _PUBLIC_CODE.search(column.words):
        return False
    undated = cells.filter(~cells.str.contains(f"{lexicon.DATE_TEXT}|{_STARTS_WITH_YEAR}"))
    return bool(undated.str.contains(_DIALLED).sum() > _MOST_CELLS * len(cells))


def holds_plainly_private(cells: pl.Series) -> bool:
    return bool(cells.str.contains(_PLAINLY_PRIVATE).any())


def by_name(column: Column) -> Guess | None:
    if not column.whole or column.low < 0 or not POSSIBLE_NAME.search(column.words) or not len(column.values):
        return None
    digits = np.median(_digits(column.values))
    short = _SHORT_NAME.search(column.words) and digits >= _LEAST_DIGITS_SHORT
    if short and _of_one_length(column) and not _is_quantity(column):
        return _PRIVATE
    # "Calls per phone" are no telephone numbers.
    if lexicon.QUANTITY.search(column.words):
        return None
    if _SURE_NAME.search(column.words) and digits >= _LEAST_DIGITS_SURE:
        # "Phones" and "Cell number" may be counts, which vary in length and go with other columns.
        if _of_one_length(column) and digits >= _LEAST_DIGITS_UNNAMED:
            return _PRIVATE
        counted = _COUNTED.search(column.words) and (digits < _LEAST_DIGITS_POSSIBLE or column.words.endswith("phones"))
        return None if counted or _is_quantity(column) else _PRIVATE
    if digits >= _LEAST_DIGITS_POSSIBLE and _of_one_length(column):
        return None if _AMOUNT.search(column.words) or _is_quantity(column) else _PRIVATE
    return None


def by_values(column: Column) -> Guess | None:
    """For a column of whole numbers."""
    if _are_cards(column):
        return _PRIVATE
    # Some mobile numbers lie in a clock's range, but only a clock keeps rising.
    is_clock = any(map(column.within, CLOCKS)) and np.all(np.diff(column.values) >= 0)
    if is_clock or not _could_be_private(column) or _AMOUNT.search(column.words):
        return None
    if column.position in column.table.text_cells.padded:
        return _PRIVATE
    # Among other large amounts, it is one more.
    least = 10 ** (_LEAST_DIGITS_UNNAMED - 1)
    among_amounts = any(other.high >= least and not _could_be_private(other) for other in column.others)
    return None if len(column.values) < _LEAST_ROWS or among_amounts or _is_quantity(column) else _PRIVATE


def is_harmless(column: Column) -> bool:
    """Whether an identifier may be shown."""
    is_account = _ACCOUNT_HOLDER.search(column.words) and column.high >= 10 ** (_LEAST_DIGITS_SURE - 1)
    return not (is_account or _could_be_private(column))


def _could_be_private(column: Column) -> bool:
    """Whether the numbers have the length of telephone or account numbers, and nothing says that they are not."""
    if not column.whole or not len(column.values) or _PUBLIC_CODE.search(column.words):
        return False
    padded = column.position in column.table.text_cells.padded
    digits = column.cells.str.len_bytes().to_numpy() if padded else _digits(column.values)
    # Country codes make some numbers longer than others, though none is short.
    return bool(np.mean(digits >= _LEAST_DIGITS_UNNAMED) >= _LEAST_SHARE_OF_ONE_LENGTH) and (
        padded or _of_one_length(column) or column.meaning.sense in ("identifier", "serial")
    )


def _digits(values: Floats) -> Floats:
    digits: Floats = np.floor(np.log10(np.maximum(values, 1))) + 1
    return digits


def _of_one_length(column: Column) -> bool:
    lengths = np.bincount(_digits(column.values).astype(int))
    return bool(lengths.max() >= _LEAST_SHARE_OF_ONE_LENGTH * len(column.values))


def _is_quantity(column: Column) -> bool:
    """Amounts are often rounded to hundreds, and follow other columns without being issued in order."""
    if np.all(column.values % 100 == 0):
        return True
    return column.is_related() and not column.counts_rows


def _are_cards(column: Column) -> bool:
    """Luhn's check, which every card number passes."""
    shortest, longest = _CARD_DIGITS
    if len(column.levels) < _LEAST_CARDS or not 10 ** (shortest - 1) <= column.low <= column.high < 10**longest:
        return False
    digits = column.values.astype(np.int64)[:, None] // 10 ** np.arange(longest) % 10
    doubled = 2 * digits[:, 1::2]
    sums = digits[:, ::2].sum(axis=1) + (doubled // 10 + doubled % 10).sum(axis=1)
    return bool(np.mean(sums % 10 == 0) >= _LEAST_SHARE_OF_ONE_LENGTH)
