"""Read a codebook: a table with a row for each column of the data."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

from reportgen.errors import ReportgenError, errors_in, listed, quoted
from reportgen.frozen import frozen
from reportgen.host.bundled import DataFile
from reportgen.host.columns import Column, checked_columns
from reportgen.host.plugins import Host
from reportgen.options import Options
from reportgen.reading import frames
from reportgen.reading.formats.choice import raw_table
from reportgen.reading.names import tidy

Entry = TypeVar("Entry")

# The usual headings for each key, in small letters only, the likeliest first. A heading serves one key: "Name" holds
# the columns' own names unless another heading does.
_HEADINGS = {
    "column": "variablefieldname column columnname variable variablename var varname fieldname field seriescode "
    "indicatorcode code item name feature attribute key id",
    "name": "name displayname shownas label variablelabel varlabel fieldlabel columnlabel longname fullname title "
    "indicatorname seriesname question questiontext itemtext text wording",
    "description": "description variabledescription desc definition longdefinition meaning explanation fieldnote",
    "role": "role",
    "unit": "unit units unitofmeasure unitofmeasurement unitsofmeasure uom",
    "missing": "missing missingvalues missingvalue missingcodes missingcode navalues",
    "scale": "subscale scale construct",
    "reversed": "reversed reverse reversescored reversecoded reversekeyed isreversed",
    "levels": "levels valuelabels values codes coding choices choicescalculationsorsliderlabels "
    "selectchoicesorcalculations",
    # REDCap's own.
    "type": "fieldtype",
    "form": "formname",
    "identifier": "identifier",
}
_YES = frozenset({"true", "yes", "y", "1", "x", "r", "reverse", "reversed", "-", "-1", "negative"})
_NO = frozenset({"", "false", "no", "n", "0", "+", "+1", "positive"})
# What SPSS and the UCI repository call roles. An input may still be a category, so it is left to be inferred.
_ROLES = {"input": "", "feature": "", "both": "", "other": "", "target": "supplementary", "id": "aside"}
_ROLES |= {"none": "aside", "partition": "aside", "split": "group", "identifier": "aside", "ignore": "aside"}
# Under "Scale", many codebooks give the level of measurement or the range of the answers.
_NO_SCALE = re.compile(
    r"(?i)nominal|ordinal|interval|ratio|scale|metric|continuous|binary|categorical|numeric|.*likert.*|-?\d+\D+\d+.*"
)
# A description that is no longer than this is in truth a name.
_LONGEST_NAMING_DESCRIPTION = 40


@frozen
class Codebook:
    """`labels` are shown as names where they are short and distinct, as those in an SPSS file are."""

    columns: Mapping[str, Column]
    labels: Mapping[str, str]

    def of(self, names: Sequence[str]) -> "Codebook":
        """The entries for these columns. A codebook often covers more, and spells them in other capitals."""
        return Codebook(_matched(self.columns, names), _matched(self.labels, names))


def _matched(entries: Mapping[str, Entry], names: Sequence[str]) -> dict[str, Entry]:
    present = set(names) if entries else set()
    spare = {key.casefold(): entry for key, entry in entries.items() if key not in present}
    found = {name: entries.get(name, spare.get(name.casefold())) for name in (names if entries else ())}
    return {name: entry for name, entry in found.items() if entry is not None}


def read_codebook(path: Path, host: Host) -> Codebook:
    with errors_in(f"--codebook {path}"):
        entries: dict[str, dict[str, Any]] = {}
        for row in _rows(path, host):
            for name, entry in _entries(row):
                if entries.setdefault(name, entry) != entry and "form" not in row:
                    raise ReportgenError(f"{quoted(name)} has more than one row. Keep one.")
        labels = {name: label for name, entry in entries.items() if (label := entry.pop("name", ""))}
        return Codebook(checked_columns(entries), labels)


def _rows(path: Path, host: Host) -> list[dict[str, str]]:
    """Each row's texts by our keys. The cells are taken as they are written, and never as numbers or answers."""
    if not path.is_file():
        raise ReportgenError("there is no such file.")
    source = host.read(path)
    is_ours = isinstance(source, DataFile)
    with raw_table(path, Options()) if is_ours else nullcontext(frames.read(source, Options())) as raw:
        cells = [list(raw.names), *map(list, raw.hints.subheaders)]
        cells += [[_spelled(cell) for cell in row] for frame in raw.frames for row in frame.fill_nan(None).iter_rows()]
    # Nothing sets the header of a table of texts apart, so it may have been read as a row.
    for start, headings in enumerate(cells):
        if len(places := _places(headings)) > 1 and "column" in places:
            rows = [[*row, *[""] * len(headings)] for row in cells[start + 1 :]]
            return [{key: tidy(row[place]) for key, place in places.items()} for row in rows]
    raise ReportgenError(
        f"it needs a heading such as Variable, and one such as Label, Description, Role or Unit, but has "
        f"{listed(cells[0])}."
    )


def _spelled(cell: object) -> str:
    if isinstance(cell, list):
        return "; ".join(map(_spelled, cell))
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    # A line break parts the levels in a cell.
    return "" if cell is None else re.sub(r"\s*\n\s*(?=-?\d+\s*[=:,])", " | ", str(cell))


def _places(headings: Sequence[str]) -> dict[str, int]:
    free = {re.sub("[^a-z]", "", heading.lower()): place for place, heading in reversed(list(enumerate(headings)))}
    places = {}
    for key, usual in _HEADINGS.items():
        if heading := next((each for each in usual.split() if each in free), None):
            places[key] = free.pop(heading)
    return places


def _entries(row: Mapping[str, str]) -> Iterator[tuple[str, dict[str, Any]]]:
    if not (name := row["column"]):
        return
    said = {key: "" if text in ("NA", "N/A", "n/a", "<none>", "None") else text for key, text in row.items()}
    role = row.get("role", "").lower() if row.get("role") != "NA" else ""
    entry: dict[str, Any] = {
        "name": said.get("name"),
        "description": said.get("description"),
        "unit": said.get("unit", "").strip("-–"),
        "role": "aside" if said.get("identifier", "").lower() in ("y", "yes") else _ROLES.get(role, role),
        "missing": _codes(said.get("missing", "")),
        "scale": "" if _NO_SCALE.fullmatch(scale := said.get("scale", "").strip("-–")) else scale,
        "reversed": _is_reversed(name, said.get("reversed", "")),
        "levels": _levels(said.get("levels", "")),
    }
    if "name" not in row and len(entry["description"] or "") <= _LONGEST_NAMING_DESCRIPTION:
        entry["name"], entry["description"] = entry["description"], ""
    described = _redcap_entries(name, entry, row) if "type" in row else {name: entry}
    for column, keys in described.items():
        yield column, {key: value for key, value in keys.items() if value}


def _redcap_entries(name: str, entry: dict[str, Any], row: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """An export has a column for each box of a checkbox field, and one for the state of each form."""
    label = tidy(html.unescape(re.sub("</?[A-Za-z][^<>]*>", " ", entry["name"] or "")))
    entries: dict[str, dict[str, Any]] = {f"{row['form']}_complete": {"role": "aside"}} if row.get("form") else {}
    if row["type"] == "checkbox":
        for code, choice in entry["levels"].items():
            box = f"{name}___{re.sub('[^a-z0-9]', '_', code.lower())}"
            entries[box] = {**entry, "name": f"{label.rstrip(':')}: {choice}", "levels": {}}
        return entries
    # Under the same heading, other types have a formula or a slider's captions.
    levels = {"yesno": {"0": "No", "1": "Yes"}, "truefalse": {"0": "False", "1": "True"}}.get(row["type"], {})
    chosen = entry["levels"] if row["type"] in ("radio", "dropdown") else levels
    return entries | {name: {**entry, "name": label, "levels": chosen}}


def _codes(text: str) -> list[str]:
    # Some codebooks only say whether there are gaps, or what share.
    if text.lower() in ("yes", "no", "true", "false") or text.endswith("%"):
        return []
    ranged = re.sub(r"(?i)(?<=\d)\s*(?:thru|through|to|-|–)\s*(?=-?\d)", "..", text.strip("[]"))
    codes = [code.partition("=")[0].strip(" \"'") for code in re.split("[,;|]", ranged)]
    return [each for code in codes for each in (code.split() if re.fullmatch(r"[-\d. ]+", code) else [code]) if each]


def _is_reversed(name: str, text: str) -> bool:
    if text.lower() not in _YES | _NO:
        raise ReportgenError(f"whether {quoted(name)} is reversed must be yes or no, not {quoted(text)}.")
    return text.lower() in _YES


def _levels(text: str) -> dict[str, str]:
    """From "1, Own | 2, Franchise", as REDCap has it, or "1 = Own; 2 = Franchise"."""
    separator = next((mark for mark in "|;" if mark in text), r",(?=\s*[\w.-]+\s*[=:])")
    parts = re.split(re.escape(separator) if len(separator) == 1 else separator, text.strip("{} "))
    marks = "=:," if separator == "|" else "=:"
    pairs = [re.fullmatch(rf"\s*([^{marks}]+?)\s*[{marks}]\s*(.+?)\s*", part) for part in parts]
    return {pair[1].strip("\"'"): pair[2].strip("\"'") for pair in pairs if pair}
