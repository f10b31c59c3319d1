"""How one column's texts are read as numbers."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any, Literal

from reportgen.frozen import frozen

Notation = Literal["limit", "magnitude", "duration", "numbered"]


@frozen
class Convention:
    """A stored result keeps this, so it holds no text or value of the table's."""

    notations: tuple[Notation, ...] = ()
    dash: Literal["zero", "gap"] | None = None
    # The value for "below the limit" where no limit is stated.
    below_limit: float | None = None
    # The unit in which durations are counted.
    time_unit: str = "seconds"
    # The name of an answer scale, and the score for each of its ranks.
    scale: str | None = None
    scores: Mapping[int, float] = field(default_factory=dict)
    # The number, such as -999, that stands for a gap.
    missing_code: float | None = None

    @property
    def reads_texts(self) -> bool:
        return bool(self.notations or self.dash or self.scale)

    def as_json(self) -> dict[str, Any]:
        scores = [[rank, score] for rank, score in self.scores.items()]
        return vars(self) | {"notations": list(self.notations), "scores": scores}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Convention":
        return cls(
            notations=tuple(stored["notations"]),
            dash=stored["dash"],
            below_limit=stored["below_limit"],
            time_unit=stored["time_unit"],
            scale=stored["scale"],
            scores=dict(stored["scores"]),
            missing_code=stored.get("missing_code"),
        )
