"""Update rules. Each is a named state of [networks, ...] arrays with two pure functions."""

from typing import Protocol, Self

import numpy as np

from wdgui.engine.objective import Objective, Point
from wdgui.engine.rules.adam import Adam
from wdgui.engine.rules.bfgs import Bfgs
from wdgui.engine.rules.lbfgs import Lbfgs
from wdgui.engine.rules.levenberg_marquardt import LevenbergMarquardt
from wdgui.engine.rules.rprop import Rprop, Rprop1993
from wdgui.engine.rules.sgd import Sgd


class Rule(Protocol):
    @classmethod
    def init(cls, weights: np.ndarray) -> Self:
        """Return the state for these first weights, [networks, weights].

        A rule for mini-batches also takes `rate`, `momentum` and `horizon`.
        """

    def update(self, point: Point, objective: Objective) -> tuple[Self, Point]:
        """Take one step. The first point has no gradient and an infinite error: measure it, and stay there."""


RULES: dict[str, type[Rule]] = {
    "rprop": Rprop,
    "rprop-1993": Rprop1993,
    "bfgs": Bfgs,
    "lbfgs": Lbfgs,
    "lm": LevenbergMarquardt,
    "adam": Adam,
    "sgd": Sgd,
}
