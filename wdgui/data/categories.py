"""Text as categories. Letter case and outer spaces do not tell two apart, and an empty cell is one of its own."""

from dataclasses import dataclass

import numpy as np

from wdgui.data.table import Column, Table
from wdgui.errors import UserError

MOST_CATEGORIES = 200


@dataclass(frozen=True)
class Categories:
    """The input at `place` is the number of its label in `labels`, from 0."""

    place: int
    labels: tuple[str, ...]

    @classmethod
    def of(cls, place: int, name: str, tables: tuple[Table, ...]) -> "Categories":
        spellings: dict[str, str] = {}
        for table in tables:
            for text in dict.fromkeys(table.column(name, "inputs").as_text().tolist()):
                spellings.setdefault(folded(text), text.strip())
        if len(spellings) > MOST_CATEGORIES:
            raise UserError(
                f'{tables[0].source}: column "{name}" holds {len(spellings):,} different texts, past the limit of '
                f"{MOST_CATEGORIES} categories; leave it out of the inputs.",
                "inputs",
            )
        return cls(place, tuple(spellings[key] for key in sorted(spellings)))

    def codes(self, column: Column) -> np.ndarray:
        """Return each row's number, or NaN for a label that is not known."""
        numbers, cells = {folded(label): code for code, label in enumerate(self.labels)}, column.as_text().tolist()
        found = {text: numbers.get(folded(text), np.nan) for text in set(cells)}
        return np.fromiter(map(found.__getitem__, cells), float, len(cells))


def folded(text: str) -> str:
    """Return what all spellings of a label share. A file that holds only the labels 01 and 02 is read as numbers."""
    try:
        if "_" not in text and float(text).is_integer():  # Python reads 1_11 as 111, and 1.10 is not the label 1.1
            return repr(float(text))  # 1, 01 and 1.0
    except ValueError:
        pass
    return text.strip().casefold()
