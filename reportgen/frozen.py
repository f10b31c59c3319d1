"""Read-only dataclasses that are quick to define.

`dataclass(frozen=True)` compiles six methods for each class. For the two hundred that a build defines, that is an
eighth of a small table's time. Here only `__init__` is compiled, and it is mypy that keeps the fields read-only.
"""

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

Record = TypeVar("Record")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[Record]) -> type[Record]:
    # Without a docstring, `dataclass` would work one out from the signature.
    cls.__doc__ = cls.__doc__ or cls.__name__
    for name, method in (("__eq__", _equals), ("__hash__", _hash), ("__repr__", _shown)):
        if name not in vars(cls):
            setattr(cls, name, method)
    return dataclass(eq=False, repr=False)(cls)


def _values(record: Any) -> tuple[object, ...]:
    return tuple(getattr(record, each.name) for each in fields(record))


def _equals(record: object, other: object) -> bool:
    return type(record) is type(other) and _values(record) == _values(other)


def _hash(record: object) -> int:
    return hash(_values(record))


def _shown(record: Any) -> str:
    values = ", ".join(f"{each.name}={getattr(record, each.name)!r}" for each in fields(record))
    return f"{type(record).__name__}({values})"
