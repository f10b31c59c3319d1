"""The stored JSON result. docs/results.md describes the format, which every later release must still open."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

import numpy as np

from reportgen.analysis.saved import Projector, projector_of
from reportgen.analysis.study import Study
from reportgen.errors import ReportgenError
from reportgen.findings.provenance import provenance_of

FORMAT = 1


def write_result(study: Study, file: IO[bytes]) -> None:
    model, provenance = study.model, provenance_of(study.loaded)
    fit, prepared, anonymous = model.fit, model.prepared, model.options.anonymous

    def by_variable(matrix: np.ndarray) -> dict[str, list[float]]:
        return dict(zip(prepared.variables, matrix[:, : model.components].tolist(), strict=True))

    rotation = model.rotation
    result = {
        "format": FORMAT,
        "rows": fit.moments.rows,
        "variables": prepared.variables,
        "eigenvalues": fit.eigenvalues,
        "explained": fit.shares,
        "total_variance": fit.total,
        "recommended": model.recommended,
        "kept": model.kept,
        "correlations": by_variable(model.axes.correlations),
        "weights": by_variable(model.axes.weights),
        "rotated_correlations": rotation and by_variable(rotation.correlations),
        "outlier_count": len(study.scan.flagged),
        "outliers": [] if anonymous else study.scan.flagged_labels.to_list(),
        "provenance": {
            key: value for key, value in asdict(provenance).items() if key not in ("from_python", "withheld")
        },
        "projection": projector_of(model).as_json(),
    }
    lines = [f"{_dumps(key)}: {_dumps(value)}" for key, value in result.items()]
    file.write(("{\n" + ",\n".join(lines) + ',\n"labels": [').encode())
    # The labels go a chunk at a time, as there may be millions.
    for number, labels in enumerate(() if anonymous else prepared.labels()):
        file.write((", " * bool(number) + _dumps(labels)[1:-1]).encode())
    file.write(b"]\n}\n")


def read_projector(path: Path) -> Projector:
    try:
        stored = json.loads(path.read_bytes())
        if isinstance(stored, Mapping) and stored["format"] > FORMAT:
            raise ReportgenError(f"{path} has format {stored['format']}, from a newer reportgen. Upgrade to open it.")
        return Projector.from_json(stored["projection"])
    except OSError as error:
        raise ReportgenError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError) as error:
        raise ReportgenError(f"{path} is not a whole result of `reportgen build -f json`.") from error


def _dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=np.ndarray.tolist)
