"""What every transform provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Self

import numpy as np

from wdgui.data.features import Features
from wdgui.settings import Settings


class FitContext(NamedTuple):
    features: Features
    settings: Settings
    earlier: tuple["Transform", ...]  # which the values have been through
    logarithmic: tuple[int, ...] = ()  # the places of the columns that are to be learned on their logarithms


@dataclass(frozen=True, eq=False)
class LinearForm:
    """(terms − centre) @ weights. The terms are the columns at `taken`, then any indicators and shaped curves."""

    centre: np.ndarray  # [terms]
    weights: np.ndarray  # [terms, units]
    taken: np.ndarray
    logarithms: dict[int, float] = field(default_factory=dict)  # the terms that are log(max(value, floor))


class Operation(NamedTuple):
    """An element-wise step of an exported model: "add" or "multiply" by its operand, or "exp" where that is 1."""

    name: str
    operands: tuple[np.ndarray, ...] = ()


class Transform(ABC):
    """One step on values [rows, columns], learned from the training rows.

    That of a target is increasing, and gives `invert`. To be `exportable`, that of a target gives
    `inverse_operations`, and that of the inputs gives `fold`.
    """

    exportable: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def fit(cls, values: np.ndarray, context: FitContext) -> Self | None:
        """Return the step, or None where it has nothing to do."""

    @abstractmethod
    def apply(self, values: np.ndarray) -> np.ndarray: ...

    def consume(self, values: np.ndarray) -> np.ndarray:
        """Apply it to floats that may be overwritten, which can spare a large table a copy."""
        return self.apply(values)

    @abstractmethod
    def describe(self, subject: str) -> str:
        """Return a sentence for a methods paragraph, or "". `subject` is, say, "Inputs"."""

    def invert(self, values: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def inverse_operations(self) -> list[Operation]:
        raise NotImplementedError

    def fold(self, form: LinearForm, typical: np.ndarray, codes: dict[int, np.ndarray]) -> LinearForm:
        """Turn a linear form of this step's outputs into one of its inputs, centred on their `typical` row.

        `codes` holds, by its place, the numbers that a category input may be.
        """
        raise NotImplementedError
