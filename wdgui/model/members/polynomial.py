"""A polynomial in a few inputs: a calibration curve, or a designed experiment's quadratic surface."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Self

import numpy as np
from numpy.polynomial.legendre import legvander

from wdgui.model.likelihoods import Likelihood
from wdgui.model.members.member import DirectFit, Layer
from wdgui.model.network import SQUARE
from wdgui.model.statistics import RowWeights

HIGHEST_DEGREE, MOST_TERMS = 8, 45  # a quadratic surface may have more terms, on up to `MOST_INPUTS`
MOST_INPUTS, ROWS_A_TERM = 12, 4
MOST_LEVERAGE = 4  # midway between two values of an input: the variance of the curve over that of a reading
NAMES = {2: "quadratic", 3: "cubic"}


@dataclass(frozen=True, eq=False)
class Polynomial(DirectFit):
    weights: np.ndarray  # [outputs, terms], in the order of `terms`: the constant last
    inputs: int
    degree: int
    activation: str = "linear"
    share: float = 1.0

    @classmethod
    def orders(cls, rows: int, inputs: int) -> Sequence[int]:
        """Return the degrees that so many rows determine. A high one needs several a term, or it oscillates."""
        if inputs > MOST_INPUTS:
            return []
        counts = {degree: math.comb(inputs + degree, degree) for degree in range(2, HIGHEST_DEGREE + 1)}
        needed = {degree: ROWS_A_TERM * count for degree, count in counts.items()} | {2: counts[2], 3: counts[3] + 1}
        return [each for each in counts if needed[each] <= rows and (counts[each] <= MOST_TERMS or each == 2)]

    @classmethod
    def swings(cls, inputs: np.ndarray, order: int) -> bool:
        return any(_leverage_between(np.unique(column), order) > MOST_LEVERAGE for column in inputs.T)

    @classmethod
    def fit(
        cls, likelihood: Likelihood, inputs: np.ndarray, targets: np.ndarray, weights: RowWeights = None, order: int = 2
    ) -> Self:
        coefficients = likelihood.linear_weights(_monomials(inputs, order)[:, :-1], targets, weights)
        return cls(coefficients, inputs.shape[1], order, likelihood.linear_activation)

    def describe(self) -> str:
        noun = "polynomial" if self.inputs == 1 else "surface"
        return f"a {NAMES[self.degree]} {noun}" if self.degree in NAMES else f"a polynomial of degree {self.degree}"

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        """Return it as a network of squaring units, so that whatever evaluates or exports a network holds it too.

        Any polynomial of degree up to 2ᵏ is a weighted sum of the 2ᵏ-th powers of enough affine forms.
        """
        squarings = math.ceil(math.log2(self.degree))
        powers = terms(self.inputs, 2**squarings)
        forms = np.random.default_rng(0).normal(size=(len(powers) * 3 // 2, self.inputs + 1))
        forms /= np.linalg.norm(forms, axis=1, keepdims=True)
        expanded = np.array([_orderings(term) * forms[:, term].prod(axis=1) for term in powers])
        padding = (self.inputs,) * (2**squarings - self.degree)
        wanted = np.zeros((len(powers), self.outputs))
        wanted[[powers.index(term + padding) for term in terms(self.inputs, self.degree)]] = self.weights.T
        last = np.pad(np.linalg.lstsq(expanded, wanted, rcond=None)[0].T, [(0, 0), (0, 1)])
        again = [Layer(np.eye(len(forms), len(forms) + 1)[None], SQUARE)] * (squarings - 1)
        return Layer(forms[None], SQUARE), *again, Layer(np.ascontiguousarray(last[None]), self.activation)


def terms(inputs: int, degree: int) -> list[tuple[int, ...]]:
    """Return each monomial as the places of its factors, where the place after the inputs stands for 1."""
    return list(combinations_with_replacement(range(inputs + 1), degree))


def _monomials(inputs: np.ndarray, degree: int) -> np.ndarray:
    factors = np.vstack([inputs.T, np.ones(len(inputs))])
    return np.array([factors[list(term)].prod(axis=0) for term in terms(inputs.shape[1], degree)]).T


def _leverage_between(levels: np.ndarray, degree: int) -> float:
    """Return the largest at the midpoints of sorted levels, for a polynomial in this input alone."""
    if len(levels) < 3:
        return 0.0
    levels, degree = np.interp(levels, levels[[0, -1]], (-1, 1)), min(degree, len(levels) - 1)
    known, between = legvander(levels, degree), legvander((levels[1:] + levels[:-1]) / 2, degree)
    _, singular, axes = np.linalg.svd(known, full_matrices=False)
    return float(np.sum((between @ axes.T / singular.clip(min=1e-100)) ** 2, axis=1).max())


def _orderings(term: tuple[int, ...]) -> int:
    """Return the multinomial coefficient."""
    return math.factorial(len(term)) // math.prod(map(math.factorial, Counter(term).values()))
