"""A `@frozen` class behaves as the standard library's frozen dataclass does."""

from dataclasses import dataclass, field, replace

import pytest

from reportgen.frozen import frozen


@pytest.mark.parametrize("decorate", [frozen, dataclass(frozen=True)])
def test_records_are_compared_hashed_and_shown_by_their_fields(decorate):
    @decorate
    class Point:
        x: int
        tags: tuple = field(default_factory=tuple)

    @decorate
    class Other(Point):
        pass

    assert Point(1) == Point(1, ()) != replace(Point(1), tags=("a",))
    assert Point(1) != Other(1) and Point(1) != (1, ())
    assert len({Point(1), Point(1), Point(2)}) == 2
    assert repr(Point(1)).endswith("Point(x=1, tags=())")
