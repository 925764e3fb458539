"""The confidence band: how well the training rows determine the curve itself, apart from a new measurement's noise."""

from dataclasses import dataclass

import numpy as np

from wdgui.model.members import Member
from wdgui.model.members.polynomial import Polynomial, terms
from wdgui.model.model import Model
from wdgui.model.network import activate
from wdgui.model.uncertainty.intervals import Intervals

MOST_TERMS = 300
RIDGE = 1e-6  # of the terms' mean sum of squares
NORMAL_QUANTILE = 1.96


@dataclass(frozen=True, eq=False)
class ConfidenceBand:
    """Its variance is the predictors' spread, plus that of a least-squares fit of the main member's last layer.

    The spread alone would not do: a polynomial has none, and networks trained on the same rows share their noise.
    """

    model: Model
    intervals: Intervals
    covariances: np.ndarray  # [targets, terms, terms]: of the last layer's weights

    @classmethod
    def of(cls, model: Model, intervals: Intervals, inputs: np.ndarray, rows: int) -> "ConfidenceBand | None":
        """Learn from the raw inputs of some of the training `rows`. Return None for a layer that is too wide."""
        scaled = model.scaled(inputs)
        basis = last_layer_terms(model, scaled)
        if basis.shape[1] > MOST_TERMS:
            return None
        gram = basis.T @ basis
        influence = np.linalg.solve(gram + RIDGE * gram.diagonal().mean() * np.eye(len(gram)), basis.T)
        noise = intervals.noise.level(scaled, model.ensemble.moments(scaled, spread=False)[0])
        noise = noise * intervals.factors / NORMAL_QUANTILE
        sandwiches = np.array([(influence * level**2) @ influence.T for level in noise.T])
        return cls(model, intervals, sandwiches * len(inputs) / rows)

    def limits(self, inputs: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return approximate lower and upper 95% limits for raw inputs. They never pass those of a measurement."""
        scaled = self.model.scaled(inputs)
        mean, spread = self.model.ensemble.moments(scaled)
        basis = last_layer_terms(self.model, scaled)
        fitting = np.vecdot(basis @ self.covariances, basis).T.clip(min=0)
        half = np.minimum(NORMAL_QUANTILE * np.sqrt(spread + fitting), self.intervals.half_widths(scaled, mean, spread))
        return self.model.unscaled(mean - half), self.model.unscaled(mean + half)


def last_layer_terms(model: Model, scaled: np.ndarray) -> np.ndarray:
    """Return [rows, terms]: what the last layer of the member with the largest share takes, in its first predictor."""
    member: Member = max(model.members, key=lambda each: each.share)
    values = np.column_stack([scaled, np.ones(len(scaled))])
    if isinstance(member, Polynomial):  # its layers could hold a higher degree than it has
        return np.column_stack([values[:, term].prod(axis=1) for term in terms(member.inputs, member.degree)])
    for layer in member.layers[:-1]:
        activate(layer.activation, units := values @ layer.weights[0].T)
        values = np.column_stack([units, np.ones(len(units))])
    return values
