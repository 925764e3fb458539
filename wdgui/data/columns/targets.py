"""The two kinds of target, for what the preparation of a dataset asks of either."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from wdgui.data.columns.classes import indicators
from wdgui.tables.table import Column

AsNumbers = Callable[[str, Column], np.ndarray]  # given a column and its name in the model


@dataclass(frozen=True)
class NumericTargets:
    names: tuple[str, ...]
    is_continuous = True

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def labels(self) -> dict[str, tuple[str, ...]]:
        return {}

    def encode(self, columns: Iterator[Column], as_numbers: AsNumbers) -> Iterator[np.ndarray]:
        return map(as_numbers, self.names, columns)

    def scalar(self, encoded: Iterator[np.ndarray]) -> np.ndarray:
        """Return one number for each row: the first target."""
        return next(encoded)

    def strata(self, encoded: Iterator[np.ndarray]) -> np.ndarray:
        """Return each row's stratum, for a stratified split. There is only one."""
        return np.zeros(len(next(encoded)), int)


@dataclass(frozen=True)
class ClassTarget:
    name: str
    classes: tuple[str, ...]
    is_continuous = False

    @property
    def width(self) -> int:
        return len(self.classes)

    @property
    def labels(self) -> dict[str, tuple[str, ...]]:
        return {self.name: self.classes}

    def encode(self, columns: Iterator[Column], as_numbers: AsNumbers) -> Iterator[np.ndarray]:
        """Return the one-hot columns."""
        return indicators(next(columns), self.classes)

    def scalar(self, encoded: Iterator[np.ndarray]) -> np.ndarray:
        """Return the number of each row's class."""
        return sum((place * (column > 0) for place, column in enumerate(encoded)), np.array(0))

    strata = scalar
