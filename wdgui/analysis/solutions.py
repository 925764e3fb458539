"""What is asked of a model backwards, and what it answers."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np


class Relation(Enum):
    """Its value stands between a column's name and any number."""

    MAXIMUM = "=max"
    MINIMUM = "=min"
    EQUAL = "="
    BELOW = "<"
    ABOVE = ">"


@dataclass(frozen=True)
class Goal:
    """What is wanted of a target, of a class's probability or of an input."""

    name: str
    relation: Relation
    value: float = 0.0

    def __str__(self) -> str:
        return f"{self.name}{self.relation.value}" + ("" if self.is_extremum else f"{self.value:.10g}")

    @property
    def is_extremum(self) -> bool:
        return self.relation in (Relation.MAXIMUM, Relation.MINIMUM)

    @property
    def is_limit(self) -> bool:
        return self.relation in (Relation.BELOW, Relation.ABOVE)

    def excess(self, values: np.ndarray) -> np.ndarray:
        """Return by how much values miss it, so that less is better. Within a limit it is negative."""
        if self.relation == Relation.EQUAL:
            return np.abs(values - self.value)
        return self.value - values if self.relation in (Relation.MAXIMUM, Relation.ABOVE) else values - self.value


Interval = tuple[float, float]


@dataclass(frozen=True)
class Solution:
    """Inputs, and what the model predicts for them. Categories and classes are labels. Intervals are at 95%."""

    inputs: dict[str, float | str]
    predicted: dict[str, float | str]
    outside_range: bool
    measurement_intervals: dict[str, Interval]  # of one new measurement of each target
    curve_intervals: dict[str, Interval]  # of each target's mean
    input_intervals: dict[str, Interval] = field(default_factory=dict)  # where one free input meets one value


@dataclass(frozen=True)
class Answer:
    """`solutions` has the best first. Where there is none, `nearest` comes closest to the goals."""

    goals: tuple[Goal, ...]
    fixed: tuple[str, ...]
    ranges: dict[str, Interval]  # of the training values of each free input that is a number
    solutions: tuple[Solution, ...]
    nearest: Solution | None = None
    endless: bool = False  # the solutions are examples of a continuum
    readings: tuple[tuple[Goal, tuple[Solution, ...]], ...] = ()  # the solutions of each of a target's several values

    @property
    def shown(self) -> tuple[Solution, ...]:
        return (self.nearest,) if self.nearest else self.solutions

    def as_json(self) -> dict:
        return {"solutions": [_as_json(each) for each in self.solutions]}


def _as_json(solution: Solution) -> dict:
    found = {"inputs": solution.inputs, "predicted": solution.predicted, "outside_range": solution.outside_range}
    intervals = {name: list(ends) for name, ends in solution.input_intervals.items()}
    return found | ({"input_intervals": intervals} if intervals else {})
