"""What happened in reading and preparing data, as data. `wdgui.text.notes` puts it into words."""

import json
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Any


class Severity(StrEnum):
    INFO = auto()  # something was skipped, assumed or put right
    WARNING = auto()  # a reason to doubt the result, which is shown beside it


@dataclass(frozen=True)
class Note:
    """`code` names what happened, and never changes. `values` are the particulars, in JSON's types."""

    code: str
    values: dict[str, Any]
    severity: Severity

    @classmethod
    def info(cls, code: str, /, **values: Any) -> "Note":
        return cls(code, _plain(values), Severity.INFO)

    @classmethod
    def warning(cls, code: str, /, **values: Any) -> "Note":
        return cls(code, _plain(values), Severity.WARNING)

    @property
    def is_warning(self) -> bool:
        return self.severity == Severity.WARNING

    def within(self, **files: Any) -> "Note":
        """Return the note with the files of a stack that it holds for."""
        return replace(self, values=self.values | {"within": files})

    def as_json(self) -> str:
        return json.dumps(vars(self), ensure_ascii=False)

    def __hash__(self) -> int:
        return hash(self.as_json())


def first_and_count(numbers: Any) -> dict[str, Any]:
    """Return the values by which a note tells of any number of lines or rows, given a list or an array."""
    return {"first": numbers[:3], "count": len(numbers)}


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    """Turn tuples and NumPy's types into those that a stored note comes back with."""
    return json.loads(json.dumps(values, default=lambda value: value.tolist()))
