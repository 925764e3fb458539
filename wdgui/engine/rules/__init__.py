"""Update rules. Each is a named state of [networks, ...] arrays with two pure functions."""

from typing import Protocol, Self

import numpy as np

from wdgui.engine.objective import Objective, Point


class Rule(Protocol):
    @classmethod
    def init(cls, weights: np.ndarray) -> Self:
        """Return the state for these first weights, [networks, weights].

        A rule for mini-batches also takes `rate`, `momentum` and `horizon`.
        """

    def update(self, point: Point, objective: Objective) -> tuple[Self, Point]:
        """Take one step. The first point has no gradient and an infinite error: measure it, and stay there."""
