"""The stored JSON result. docs/results.md describes the format, which every later release must still open.

It is written and read field by field, so that renaming something inside reportgen cannot change it.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from reportgen.arrays import Floats
from reportgen.errors import ReportgenError
from reportgen.languages.speech import speaking
from reportgen.pca.fit.impute import Imputer
from reportgen.result.components import Components, Rotated
from reportgen.result.context import Provenance
from reportgen.result.earlier import Earlier
from reportgen.result.fitted import Origin, Projection
from reportgen.sections.report import Report
from reportgen.sections.shared.groups import real_components
from reportgen.writing.document import Document
from reportgen.writing.stored_map import read_map, stored_map

FORMAT = 2
_IMPUTER_ARRAYS = ("mean", "sd", "vectors", "shrinkage", "low", "high")


def write(document: Document, file: IO[bytes]) -> list[str]:
    with speaking(document.original.speech):
        lines = [f"{_dumps(key)}: {_dumps(value)}" for key, value in _fields(document.original).items()]
    file.write(("{\n" + ",\n".join(lines) + ',\n"labels": [').encode())
    # The labels go a chunk at a time, as there may be millions.
    individuals, separator = document.original.result.individuals, ""
    for labels in individuals.labels() if individuals else ():
        file.write((separator + _dumps(labels)[1:-1]).encode())
        separator = ", "
    file.write(b"]\n}\n")
    return []


def _fields(report: Report) -> dict[str, Any]:
    result, spectrum, components = report.result, report.spectrum, report.spectrum.principal
    keys = result.variables().keys

    def by_variable(matrix: Floats) -> dict[str, list[float]]:
        return dict(zip(keys, matrix[:, : components.offered].tolist(), strict=True))

    return {
        "format": FORMAT,
        "kind": result.settings.kind,
        "rows": result.rows,
        "variables": list(keys),
        "eigenvalues": spectrum.eigenvalues,
        "explained": components.shares,
        "total_variance": spectrum.total,
        "recommended": spectrum.recommended,
        "kept": components.kept,
        "grades": ["firm" if verdict.grade == "firm" else "tentative" for verdict in report.verdicts],
        "independent_rows": result.dependence.worth,
        "separations": {
            group.key: [index + 1 for index in real_components(result, group.beats_chance)] for group in report.groups
        },
        "correlations": by_variable(components.correlations),
        "weights": by_variable(components.weights),
        "rotated_correlations": by_variable(result.components.correlations[:, : report.kept])
        if result.rotated
        else None,
        "rotation": _stored_rotation(result.rotated, result.components, keys) if result.rotated else None,
        "scales": [],
        **(report.kind.stored(report) if report.kind.stored else {}),
        "doubts": [
            {"about": each.about, "columns": each.columns, "option": each.option, "matters": each.matters}
            for each in result.doubts()
        ],
        "outlier_count": result.outliers().count,
        "outliers": result.individuals.flagged_labels() if result.individuals else [],
        "provenance": _stored_provenance(result.provenance),
        "projection": _stored_projection(result.projection()),
        "map": stored_map(report),
    }


def _stored_rotation(rotated: Rotated, components: Components, keys: Sequence[str]) -> dict[str, Any]:
    return {
        "method": rotated.method,
        "components": components.names(components.rotated),
        "explained": components.shares[: components.rotated],
        "pattern": dict(zip(keys, rotated.pattern.tolist(), strict=True)),
        "communalities": dict(zip(keys, rotated.communalities.tolist(), strict=True)),
        "between": rotated.between,
    }


def _stored_provenance(provenance: Provenance) -> dict[str, Any]:
    return {
        "command": provenance.command,
        "file": provenance.file,
        "sha256": provenance.sha256,
        "seed": provenance.seed,
        "versions": dict(provenance.versions),
    }


def _stored_projection(projection: Projection) -> dict[str, Any]:
    return {
        "options": dict(projection.options),
        "origin": _stored_origin(projection.origin),
        "label": projection.label,
        "recipe": projection.recipe,
        "imputer": {key: getattr(projection.imputer, key) for key in _IMPUTER_ARRAYS},
        "center": projection.center,
        "scale": projection.scale,
        "columns": list(projection.columns),
        "matrix": projection.matrix,
    }


def _stored_origin(origin: Origin) -> dict[str, Any]:
    return {
        "options": dict(origin.options),
        "sheet_number": origin.sheet_number,
        "decimal_mark": origin.decimal_mark,
        "magnitudes": list(origin.magnitudes),
        "conventions": dict(origin.conventions),
        "units": dict(origin.units),
        "joined": origin.joined,
        "withheld": list(origin.withheld),
    }


def _dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=np.ndarray.tolist)


@contextmanager
def opened(path: Path) -> Iterator[dict[str, Any]]:
    """A stored result of any format, in the present one. A field that the block finds missing is reported as damage."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise ReportgenError(f"{path} has format {stored['format']}, from a newer reportgen. Upgrade to open it.")
        for version in range(stored["format"], FORMAT):
            _MIGRATIONS[version](stored)
        yield stored
    except OSError as error:
        raise ReportgenError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError) as error:
        raise ReportgenError(f"{path} is not a whole result of `reportgen build -f json`.") from error


def read_projection(path: Path) -> Projection:
    with opened(path) as result:
        return _read_projection(result)


def read_earlier(path: Path) -> Earlier:
    with opened(path) as result:
        return read_map(result, _read_projection(result), path)


def _read_projection(result: Mapping[str, Any]) -> Projection:
    stored = result["projection"]
    return Projection(
        options=stored["options"],
        origin=_read_origin(stored["origin"], result["provenance"]["sha256"]) if "origin" in stored else Origin(),
        label=stored["label"],
        recipe=stored["recipe"],
        imputer=Imputer(**{key: np.array(stored["imputer"][key], float) for key in _IMPUTER_ARRAYS}),
        center=np.array(stored["center"], float),
        scale=np.array(stored["scale"], float),
        columns=stored["columns"],
        matrix=np.array(stored["matrix"], float),
    )


def _read_origin(stored: Mapping[str, Any], sha256: str) -> Origin:
    return Origin(
        sha256=sha256,
        options=dict(stored["options"]),
        sheet_number=stored["sheet_number"],
        decimal_mark=stored["decimal_mark"],
        magnitudes=stored["magnitudes"],
        conventions=dict(stored["conventions"]),
        units=dict(stored.get("units", {})),
        joined=stored["joined"],
        withheld=stored["withheld"],
    )


def _list_the_steps(stored: dict[str, Any]) -> None:
    """Format 1 had a field for logarithms and one for dummies, where format 2 has a list of steps."""
    recipe, steps = stored["projection"]["recipe"], []
    if shifts := recipe.pop("logs"):
        steps.append({"step": "log", "shifts": shifts})
    if categories := recipe.pop("dummies"):
        steps.append({"step": "dummy", "categories": categories})
    recipe["steps"] = steps


# Each takes a result from its format to the next.
_MIGRATIONS: dict[int, Callable[[dict[str, Any]], None]] = {1: _list_the_steps}
