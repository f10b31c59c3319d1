"""Numbers and JSON in the compact forms that the page's script unpacks."""

import base64
import json
from typing import Any

import numpy as np

from reportgen.arrays import Floats, Ints


def packed(values: Floats) -> dict[str, Any]:
    """Single precision keeps seven digits of small and large alike. The unit, a power of two, keeps them in range."""
    _, exponent = np.frexp(np.abs(np.nan_to_num(values)).max())
    unit = 2.0 ** (int(exponent) - 1)
    return {"unit": unit, "floats": base64.b64encode((values / unit).astype("<f4").tobytes()).decode()}


def packed_codes(codes: Ints) -> str:
    return base64.b64encode(codes.astype("<u2").tobytes()).decode()


def encoded(data: dict[str, Any]) -> bytes:
    """JSON that is safe inside a script element."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c").encode()
